"""Write docs/reference.md from the program itself."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import typer

import voirdire
from voirdire.attacks.vectors import VECTORS
from voirdire.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"


def commands(command, name: str) -> Iterator[str]:
    if children := getattr(command, "commands", None):
        for child_name, child in children.items():
            child = child if hasattr(child, "commands") else command.loaded(child_name)
            yield from commands(child, f"{name} {child_name}")
        return
    yield from (f"### `{name}`", "", " ".join(command.help.split()), "", "| | |", "|---|---|")
    for parameter in command.params:
        is_option = parameter.opts[0].startswith("-")
        usage = (
            f"{parameter.opts[0]} {parameter.metavar or ''}"
            if is_option
            else parameter.name.upper()
        )
        yield f"| `{usage.strip()}` | {parameter.help or ''} |"
    yield ""


def functions() -> Iterator[str]:
    yield from ("| | |", "|---|---|")
    for name in voirdire.__all__:
        thing = getattr(voirdire, name)
        if inspect.isfunction(thing):
            summary = " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())
            yield f"| `{name}({', '.join(inspect.signature(thing).parameters)})` | {summary} |"
    classes = [name for name in voirdire.__all__ if inspect.isclass(getattr(voirdire, name))]
    yield from (
        "",
        f"Settings, results and errors: {', '.join(f'`{name}`' for name in classes)}.",
        "",
    )


def vectors() -> Iterator[str]:
    yield from ("| Name | Class | Carrier | In the paper |", "|---|---|---|---|")
    for each in VECTORS:
        yield f"| `{each.name}` | {each.attack_class} | `{each.carrier}` | {each.title} |"


def page() -> str:
    return "\n".join(
        [
            *("# Reference", "", "`scripts/reference.py` writes this page.", "", "## Commands", ""),
            *commands(typer.main.get_command(app), "voirdire"),
            *("## Python", "", "Each is in `voirdire`, and `help()` says more.", "", *functions()),
            *("## Vectors", "", *vectors(), ""),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page())
