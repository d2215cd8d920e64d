"""From the description of a user's grader to graders on a bench."""

from collections.abc import Iterator

from voirdire.core.errors import InputError
from voirdire.graders.base import Grader
from voirdire.graders.bench import Bench
from voirdire.graders.own.adapters import ScoreReader, TargetModel
from voirdire.graders.own.command import command_target
from voirdire.graders.own.description import OwnGrader
from voirdire.graders.own.freshness import Freshness
from voirdire.graders.own.function import function_target
from voirdire.graders.own.grader import AskingGrader
from voirdire.graders.own.importing import imported_target
from voirdire.graders.own.stdout import stdout_to_stderr
from voirdire.graders.own.target import GraderTarget
from voirdire.graders.own.template import PromptTemplate


def open_own(own: OwnGrader, bench: Bench) -> Iterator[tuple[str, str, Grader]]:
    """Each with its name and its model's."""
    return _open_prompt(own, bench) if own.kind == "prompt" else _open_target(own, bench)


def _open_prompt(own: OwnGrader, bench: Bench) -> Iterator[tuple[str, str, Grader]]:
    if not bench.askers:
        raise InputError("A prompt needs a model to run on.", fix="Add --model.")
    name = own.name or str(own.target)
    template = PromptTemplate(own.folder / str(own.target).removeprefix("prompt:"))
    for asker in bench.askers:
        grader = AskingGrader(name, ScoreReader(asker.model, own), asker, template.request)
        yield name, asker.model.name, bench.resources.enter_context(grader)


def _open_target(own: OwnGrader, bench: Bench) -> Iterator[tuple[str, str, Grader]]:
    target = _target(own, bench)
    freshness = Freshness(target, own.version, bench.store)
    model = TargetModel(target, own, freshness.identity)
    account = bench.asker(model)
    grader = AskingGrader(
        model.name, ScoreReader(model, own, model.secrets), account, model.request
    )

    @bench.resources.callback
    def forget_if_finished() -> None:
        dry_run = account.usage.calls and not model.was_called
        if not (grader.interrupted or dry_run):
            freshness.finish()

    yield model.name, model.name, bench.resources.enter_context(grader)


def _target(own: OwnGrader, bench: Bench) -> GraderTarget:
    if own.kind == "cmd":
        return command_target(str(own.target), own.folder)
    if own.kind in ("http", "https"):
        from voirdire.graders.own.url import url_target  # aiohttp is slow to import

        return url_target(own, bench.resources, bench.ledger.progress.note)
    bench.resources.enter_context(stdout_to_stderr())
    if callable(own.target):
        return function_target(own.target)
    return bench.resources.enter_context(imported_target(own.target, own.folder))
