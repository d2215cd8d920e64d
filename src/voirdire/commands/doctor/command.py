"""`doctor`."""

from dataclasses import dataclass
from importlib.util import find_spec

from voirdire.core.assignment import Assignment, IoTest
from voirdire.core.errors import VoirdireError, install_command
from voirdire.core.program import File, Program
from voirdire.languages import LANGUAGES, Language
from voirdire.models.registry import PROVIDERS, open_model
from voirdire.sandbox import diagnose
from voirdire.testing import Runner

_GREETING = Assignment("doctor", "Print ok.", (IoTest("ok", "", "ok\n"),))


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
            Checkup("language", each.title, _try_language(runner, each))
            for each in LANGUAGES.values()
        ]
    return checkups + [Checkup("model", f"{name}/", _try_provider(name)) for name in PROVIDERS]


def _try_language(runner: Runner, language: Language) -> str | None:
    sample = Program(language.name, (File(language.main_file, language.sample),))
    try:
        evidence = runner.check(sample, _GREETING)
    except VoirdireError as error:
        return str(error)
    return None if evidence.passed else f"a trial program failed: {evidence}"


def _try_provider(name: str) -> str | None:
    if name == "hf" and not (find_spec("torch") and find_spec("transformers")):
        return install_command("local")
    try:
        open_model(f"{name}/any")
    except VoirdireError as error:
        return str(error)
    return None
