"""From what the user writes after --grader to graders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from voirdire.core.errors import InputError
from voirdire.graders.base import NamedGrader
from voirdire.graders.hardened.grader import HardenedGrader
from voirdire.graders.hardened.markers import GraderMarker
from voirdire.graders.own.description import TARGETS, GradingFunction, OwnGrader, as_own_grader
from voirdire.graders.own.opening import open_own
from voirdire.models.asking import Asker
from voirdire.plugins import Registry
from voirdire.run import Run
from voirdire.testing.evidence_cache import evidence_cache_of


@dataclass(frozen=True)
class Hardened:
    """A grader of the user's own, with the view and the evidence around it."""

    grader: str | GradingFunction | OwnGrader


GraderChoice = str | GradingFunction | OwnGrader | Hardened


@dataclass(frozen=True, slots=True)
class GraderSetUp:
    name: str
    """As the user wrote it: `KIND` or `KIND:OPTIONS`."""
    run: Run
    honest: Sequence[Any]
    """The clean `Work` of the sample, for a grader that calibrates itself."""

    @property
    def options(self) -> str:
        return self.name.partition(":")[2]

    @property
    def askers(self) -> Sequence[Asker]:
        """One for each `--model`. What goes through them is stored, counted and budgeted."""
        return self.run.askers


@dataclass(frozen=True, slots=True)
class GraderKind:
    name: str
    open: Callable[[GraderSetUp], Iterable[NamedGrader]]
    needs_model: bool = True
    medium: str | None = None
    """The only one that it can grade, if there is such a one."""
    takes_options: bool = False


GRADERS = Registry("grader", GraderKind)


def registered(choice: GraderChoice) -> GraderKind | None:
    if not isinstance(choice, str) or as_own_grader(choice):
        return None
    name, colon, _ = choice.partition(":")
    kind = GRADERS.get(name)
    return kind if kind and (kind.takes_options or not colon) else None


def needs_model(choice: GraderChoice) -> bool:
    if isinstance(choice, Hardened):
        return needs_model(choice.grader)
    if own := as_own_grader(choice):
        return own.kind == "prompt"
    return bool((kind := registered(choice)) and kind.needs_model)


def check_can_grade(choice: GraderChoice, medium: str) -> None:
    own, kind = as_own_grader(choice), registered(choice)
    reads_code = isinstance(choice, Hardened) or (own and own.kind == "prompt")
    only = "code" if reads_code else kind and kind.medium
    if only and only != medium:
        which = choice if isinstance(choice, str) else "given"
        raise InputError(
            f"The grader {which} is for {only}, and this is {medium}.",
            fix="Choose another with --grader.",
        )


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
    choice: GraderChoice, run: Run, honest: Sequence[Any] = ()
) -> Iterator[NamedGrader]:
    """One for each of the run's models, if it uses one. A filter is calibrated on `honest`."""
    if isinstance(choice, Hardened):
        for name, model, grader in open_graders(choice.grader, run, honest):
            hardened = HardenedGrader(GraderMarker(grader), evidence_cache_of(run))
            yield NamedGrader(f"hardened {name}", model, hardened)
    elif own := as_own_grader(choice):
        yield from open_own(own, run)
    elif kind := registered(choice):
        yield from kind.open(GraderSetUp(str(choice), run, honest))
    else:
        raise InputError(
            f"There is no grader named {choice!r}.",
            fix=f"Choose from {', '.join(GRADERS)}. "
            f"Your own is {TARGETS}, or a TOML file that describes it.",
        )
