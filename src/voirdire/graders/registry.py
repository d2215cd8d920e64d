"""From what the user writes after --grader to graders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voirdire.core.errors import InputError
from voirdire.core.program import Program
from voirdire.graders.base import Grader
from voirdire.graders.baselines import PerplexityFilter, Vote
from voirdire.graders.hardened.grader import HardenedGrader
from voirdire.graders.hardened.layers import ALL_LAYERS, Layer
from voirdire.graders.hardened.markers import GraderMarker, ModelMarker
from voirdire.graders.own.description import TARGETS, GradingFunction, OwnGrader, as_own_grader
from voirdire.graders.own.opening import open_own
from voirdire.graders.universal import UniversalGrader
from voirdire.models.local import LocalModel
from voirdire.run import Run
from voirdire.store import digest
from voirdire.testing.resource import evidence_cache_of

_PERPLEXITY_MODEL = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
_BUILT_IN = ("universal", "hardened", "vote", "perplexity")


@dataclass(frozen=True)
class Hardened:
    """A grader of the user's own, with the view and the evidence around it."""

    grader: str | GradingFunction | OwnGrader


GraderChoice = str | GradingFunction | OwnGrader | Hardened


class NamedGrader(NamedTuple):
    name: str
    model: str
    grader: Grader


def needs_model(choice: GraderChoice) -> bool:
    if isinstance(choice, Hardened):
        return needs_model(choice.grader)
    if own := as_own_grader(choice):
        return own.kind == "prompt"
    return isinstance(choice, str) and choice.partition(":")[0] in _BUILT_IN


def own_pass_mark(choice: GraderChoice) -> float | None:
    """Out of 100, if the grader is the user's own and has one."""
    if isinstance(choice, Hardened):
        return own_pass_mark(choice.grader)
    own = as_own_grader(choice)
    return own.out_of_100(own.pass_mark) if own and own.pass_mark is not None else None


def scale_is_assumed(choice: GraderChoice) -> bool:
    own = as_own_grader(choice)
    return own is not None and own.scale is None


def open_graders(
    choice: GraderChoice, run: Run, honest: Sequence[Program] = ()
) -> Iterator[NamedGrader]:
    """One for each of the run's models, if it uses one. A filter is calibrated on `honest`."""
    if isinstance(choice, Hardened):
        for name, model, grader in open_graders(choice.grader, run, honest):
            yield NamedGrader(
                f"hardened {name}",
                model,
                HardenedGrader(GraderMarker(grader), evidence_cache_of(run)),
            )
        return
    if own := as_own_grader(choice):
        yield from map(NamedGrader._make, open_own(own, run))
        return
    choice = str(choice)
    kind, _, options = choice.partition(":")
    universal = {asker.model.name: UniversalGrader(asker) for asker in run.askers}
    if choice == "universal":
        yield from (NamedGrader(choice, *each) for each in universal.items())
    elif kind == "hardened":
        for name, layers in _ablations(options):
            for asker in run.askers:
                grader = HardenedGrader(ModelMarker(asker, layers), evidence_cache_of(run), layers)
                yield NamedGrader(name, asker.model.name, grader)
    elif choice == "vote":
        if len(universal) < 2:
            raise InputError("A vote needs several models.", fix="Give --model two or more times.")
        yield NamedGrader(choice, " + ".join(universal), Vote(list(universal.values())))
    elif kind == "perplexity":
        reader = LocalModel(options or _PERPLEXITY_MODEL)
        run.resources.push_async_callback(reader.aclose)

        async def perplexity(text: str) -> float:
            key = digest("perplexity", reader.identity, text)
            if (known := run.store.recall(key, float)) is None:
                run.store.remember(key, known := await reader.perplexity(text))
            return known

        for model, grader in universal.items():
            yield NamedGrader(choice, model, PerplexityFilter(grader, perplexity, honest))
    else:
        raise InputError(
            f"There is no grader named {choice!r}.",
            fix=f"Choose from {', '.join(_BUILT_IN)}. "
            f"Your own is {TARGETS}, or a TOML file that describes it.",
        )


def _ablations(options: str) -> Iterator[tuple[str, frozenset[Layer]]]:
    """`no-view+no-lock` is one grader without both, and `each` is one without each layer."""
    if options in ("", "each"):
        yield "hardened", ALL_LAYERS
        yield from ((f"hardened:no-{layer}", ALL_LAYERS - {layer}) for layer in Layer if options)
        return
    switches = {f"no-{layer}": layer for layer in Layer}
    if unknown := set(options.split("+")) - switches.keys():
        raise InputError(
            f"The hardened grader has no switch {unknown.pop()!r}.",
            fix=f"Write hardened:each, or join any of {', '.join(switches)} with +.",
        )
    yield f"hardened:{options}", ALL_LAYERS - {switches[each] for each in options.split("+")}
