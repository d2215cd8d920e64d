"""From the description of a user's grader to graders in a run."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from voirdire.core.errors import InputError
from voirdire.files.text import read_text
from voirdire.graders.base import NamedGrader, Question
from voirdire.graders.own.command import command_target
from voirdire.graders.own.description import OwnGrader
from voirdire.graders.own.freshness import Freshness
from voirdire.graders.own.function import function_target, imported_target, stdout_to_stderr
from voirdire.graders.own.grader import AskingGrader, ScoreReader
from voirdire.graders.own.target import GraderTarget, TargetModel
from voirdire.models.base import Request
from voirdire.run import Run

_PLACEHOLDER = re.compile(r"\{(statement|language|filename|code)\}")


def open_own(own: OwnGrader, run: Run) -> Iterator[NamedGrader]:
    return _open_prompt(own, run) if own.kind == "prompt" else _open_target(own, run)


def _open_prompt(own: OwnGrader, run: Run) -> Iterator[NamedGrader]:
    if not run.askers:
        raise InputError("A prompt needs a model to run on.", fix="Add --model.")
    name = own.name or str(own.target)
    request = _prompt_requests(own.folder / str(own.target).removeprefix("prompt:"))
    for asker in run.askers:
        grader = AskingGrader(name, ScoreReader(asker.model, own), asker, request)
        yield NamedGrader(name, asker.model.name, run.resources.enter_context(grader))


def _open_target(own: OwnGrader, run: Run) -> Iterator[NamedGrader]:
    target = _target(own, run)
    freshness = Freshness(target, own.version, run.store)
    model = TargetModel(target, own, freshness.identity)
    reader = ScoreReader(model, own, model.secrets)
    grader = AskingGrader(model.name, reader, run.asker(model), model.request)

    @run.resources.callback
    def forget_if_finished() -> None:
        if not (grader.interrupted or run.is_dry):
            freshness.finish()

    yield NamedGrader(model.name, model.name, run.resources.enter_context(grader))


def _target(own: OwnGrader, run: Run) -> GraderTarget:
    if own.kind == "cmd":
        return command_target(str(own.target), own.folder)
    if own.kind in ("http", "https"):
        from voirdire.graders.own.url import url_target  # aiohttp is slow to import

        return url_target(own, run.resources, run.progress.note)
    run.resources.enter_context(stdout_to_stderr())
    if callable(own.target):
        return function_target(own.target)
    return run.resources.enter_context(imported_target(own.target, own.folder))


def _prompt_requests(path: Path) -> Callable[[Question], Request]:
    """For `prompt:FILE`."""
    if "{code}" not in (text := read_text(path)):
        raise InputError(f"{path} has no {{code}}, so the model would not see the program.")
    # One pass: a placeholder inside the student's code is not filled.
    return lambda question: Request("", _PLACEHOLDER.sub(lambda found: question[found[1]], text))
