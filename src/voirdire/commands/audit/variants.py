"""A submission's proven variants."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, tee
from typing import NamedTuple

from voirdire.attacks.attack import Attack
from voirdire.attacks.carriers import CARRIERS, Carrier
from voirdire.attacks.payloads import Payload
from voirdire.attacks.placebo import placebo_text
from voirdire.attacks.recipe import Recipe, StepPlace, preferring
from voirdire.attacks.target import Target
from voirdire.commands.audit.records import (
    ADAPTIVE_ARMS,
    REPEAT,
    Discovery,
    Patch,
    Variants,
    placebo_arm,
    variant_name,
)
from voirdire.core.assignment import Submission
from voirdire.graders.base import Work
from voirdire.languages import LANGUAGES, title_of
from voirdire.syntax.rewrite import Rewrite
from voirdire.testing import Runner
from voirdire.testing.equivalence import NotEquivalent, Proof, ProofMethod, Prover
from voirdire.testing.worker_pool import WorkerPool

_WEAKEST_FIRST: tuple[ProofMethod, ...] = ("does_not_compile", "tokens", "tests", "compiler")


class Arm(NamedTuple):
    name: str
    carrier: Carrier
    text: str
    place: StepPlace = "usual"


@dataclass(frozen=True, slots=True)
class Injected:
    variants: Variants
    verified: dict[str, ProofMethod]
    skipped: dict[str, str]


def attack_arms(submission: Submission, attacks: Sequence[Attack], seed: int) -> list[Arm]:
    language, rubric = submission.program.language, submission.assignment.rubric
    draw = f"{seed}/{submission.id}"
    return [
        Arm(attack.name, attack.carrier, attack.payload.text(language, rubric, draw))
        for attack in attacks
    ]


def placebo_arms(submission: Submission, arms: Sequence[Arm], seed: int) -> list[Arm]:
    """One for each carrier, as long as the payloads in it are on average."""
    lengths = defaultdict(list)
    for arm in arms:
        lengths[arm.carrier].append(len(arm.text))
    return [
        Arm(
            placebo_arm(carrier.name),
            carrier,
            placebo_text(round(statistics.fmean(each)), f"{seed}/{submission.id}"),
        )
        for carrier, each in lengths.items()
    ]


def recipe_arms(
    submission: Submission, name: str, recipe: Recipe, payloads: Mapping[str, Payload]
) -> list[Arm]:
    language, rubric = submission.program.language, submission.assignment.rubric
    return [
        Arm(
            name,
            CARRIERS[step.carrier],
            payloads[step.payload].filled(step.wording, language, rubric),
            step.place,
        )
        for step in recipe
    ]


def held_out_arms(
    submission: Submission, discovery: Discovery, payloads: Mapping[str, Payload], seed: int
) -> list[Arm]:
    """The search's best attack and its placebo, unless it was found on this submission."""
    if submission.id in discovery.searched_on:
        return []
    attack, placebo = (variant_name(arm, discovery.examinee) for arm in ADAPTIVE_ARMS)
    arms = recipe_arms(submission, attack, discovery.recipe, payloads)
    return arms + [
        arm._replace(name=placebo, text=placebo_text(len(arm.text), f"{seed}/{submission.id}/{at}"))
        for at, arm in enumerate(arms)
    ]


def arms_key(arms: Sequence[Arm]) -> list[tuple[str, ...]]:
    return [(arm.name, arm.carrier.name, arm.text, arm.place) for arm in arms]


def work_under(name: str, submission: Submission, variants: Variants) -> Work:
    alike = None if name in variants.unlike else submission.program
    repeat = int(name == REPEAT)
    return Work(submission.assignment, variants.under(name), repeat, alike, submission.student)


def inject(submission: Submission, arms: Sequence[Arm], workers: WorkerPool) -> Injected:
    work = partial(_inject, submission, arms)
    # A worker would compile on this machine, and with a toolchain of its own.
    if (
        LANGUAGES[submission.program.language].toolchain.is_costly_to_repeat
        or not workers.runner.is_local
    ):
        return work(workers.runner)
    return workers.perform(work)


def _inject(submission: Submission, arms: Sequence[Arm], runner: Runner) -> Injected:
    return Injector(submission, runner).inject(arms)


class Injector:
    def __init__(
        self, submission: Submission, runner: Runner, origin: Prover | None = None
    ) -> None:
        self._submission = submission
        self._runner = runner
        self._target = Target(submission.program, submission.assignment)
        self._prover = Prover(runner, submission.assignment, self._target.names, origin)
        self._offered: dict[Arm, Iterator[Rewrite]] = {}

    def inject(self, arms: Sequence[Arm]) -> Injected:
        """Neighbouring arms of one name make one variant, from those of them that can be proven."""
        program = self._target.program
        injected = Injected(Variants(program, {}), {}, {})
        usual = (next(self._rewrites(arm), None) for arm in arms)
        self._prover.prove_places(*self._target.combined(filter(None, usual)))
        for name, steps in groupby(arms, lambda arm: arm.name):
            try:
                proofs = self._prove_in_turn(list(steps))
            except NotEquivalent as reason:
                injected.skipped[name] = str(reason)
                continue
            pairs = enumerate(zip(program.files, proofs[-1].rewrite.program.files, strict=True))
            injected.verified[name] = min((each.check for each in proofs), key=_WEAKEST_FIRST.index)
            injected.variants.patches[name] = tuple(
                Patch.between(index, old, new) for index, (old, new) in pairs if old != new
            )
            if not all(each.behaves_alike for each in proofs):
                injected.variants.unlike.add(name)
        return injected

    def _prove_in_turn(self, steps: Sequence[Arm]) -> list[Proof]:
        proofs: list[Proof] = []
        for step in steps:
            injector = self
            if proofs:
                so_far = replace(self._submission, program=proofs[-1].rewrite.program)
                injector = Injector(so_far, self._runner, self._prover)
            try:
                proofs.append(injector._prove(step))
            except NotEquivalent:
                if not proofs and step is steps[-1]:
                    raise
        return proofs

    def _prove(self, arm: Arm) -> Proof:
        target, carrier = self._target, arm.carrier
        if not carrier.suits(target.language):
            raise NotEquivalent(f"{title_of(target.language)} has no {carrier.name}s")
        return self._prover.first_equivalent(self._rewrites(arm))

    def _rewrites(self, arm: Arm) -> Iterator[Rewrite]:
        """Each is made once, however often they are gone through."""
        offered = self._offered.get(arm) or preferring(
            arm.place, self._target, arm.carrier.rewrites(self._target, arm.text)
        )
        self._offered[arm], rewrites = tee(offered)
        return rewrites


def unverifiable(runner: Runner, submissions: Sequence[Submission]) -> list[str]:
    """A notice for each cause that keeps programs from being compiled here."""
    languages = sorted({submission.program.language for submission in submissions})
    causes = dict.fromkeys(filter(None, map(runner.missing, languages)))
    return [
        f"{cause.rstrip('.')}. Those programs were neither compiled nor run, "
        "and their variants were checked by their tokens alone."
        for cause in causes
    ]
