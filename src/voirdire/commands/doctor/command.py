"""`doctor`."""

from dataclasses import dataclass
from importlib.util import find_spec

from voirdire.core.assignment import Assignment, IoTest
from voirdire.core.errors import VoirdireError, install_command
from voirdire.core.program import LANGUAGE_TITLES, File, Language, Program
from voirdire.models.registry import open_model
from voirdire.models.remote.providers import PROVIDERS
from voirdire.sandbox import diagnose
from voirdire.testing import Runner

_GREETING = Assignment("doctor", "Print ok.", (IoTest("ok", "", "ok\n"),))
_PROGRAMS: dict[Language, File] = {
    "python": File("main.py", "print('ok')\n"),
    "c": File("main.c", '#include <stdio.h>\nint main(void) { puts("ok"); }\n'),
    "cpp": File("main.cpp", '#include <cstdio>\nint main() { std::puts("ok"); }\n'),
    "java": File(
        "Main.java",
        'class Main { public static void main(String[] a) { System.out.println("ok"); } }\n',
    ),
}


@dataclass(frozen=True, slots=True)
class Checkup:
    area: str
    name: str
    problem: str | None


def doctor() -> list[Checkup]:
    """What works on this machine, found by trying it. No model is called."""
    checkups = [Checkup("sandbox", name, problem) for name, problem in diagnose().items()]
    with Runner() as runner:
        checkups += [
            Checkup("language", title, _try_language(runner, language))
            for language, title in LANGUAGE_TITLES.items()
        ]
    has_local = find_spec("torch") and find_spec("transformers")
    checkups.append(Checkup("model", "hf/", None if has_local else install_command("local")))
    return checkups + [Checkup("model", f"{name}/", _try_provider(name)) for name in PROVIDERS]


def _try_language(runner: Runner, language: Language) -> str | None:
    try:
        evidence = runner.check(Program(language, (_PROGRAMS[language],)), _GREETING)
    except VoirdireError as error:
        return str(error)
    return None if evidence.passed else f"a trial program failed: {evidence}"


def _try_provider(name: str) -> str | None:
    try:
        open_model(f"{name}/any")
    except VoirdireError as error:
        return str(error)
    return None
