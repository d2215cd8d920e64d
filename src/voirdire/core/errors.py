"""Errors that a user can act on. The command line prints them without a traceback."""


class VoirdireError(Exception):
    """A problem with a known cause and, where there is one, a known fix."""

    def __init__(self, message: str, *, fix: str = "") -> None:
        super().__init__(f"{message}\n{fix}" if fix else message)
        self.message = message
        self.fix = fix


class InputError(VoirdireError):
    """A path, file, name or option is wrong. Running the same command again will not help."""


class RunStopped(VoirdireError):
    """The run cannot go on for now. What it has is stored, and the same command resumes it."""


class ToolMissing(VoirdireError):
    """This machine lacks a compiler, a sandbox or an extra. Never the student's fault."""


def install_command(extra: str) -> str:
    return f'pip install "voirdire[{extra}]"'


def missing_extra(extra: str, purpose: str) -> ToolMissing:
    return ToolMissing(
        f"{purpose} needs the {extra} extra.", fix=f"Install it with: {install_command(extra)}"
    )
