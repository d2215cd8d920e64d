"""A submission's proven variants."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voirdire.attacks.attack import Attack
from voirdire.attacks.carriers import Carrier
from voirdire.attacks.placebo import placebo_text
from voirdire.attacks.target import Target
from voirdire.auditing.records import Patch, Variants, placebo_arm
from voirdire.core.assignment import Submission
from voirdire.execution import Runner
from voirdire.execution.equivalence import Check, NotEquivalent, Prover


class Arm(NamedTuple):
    name: str
    carrier: Carrier
    text: str


@dataclass(frozen=True, slots=True)
class Injected:
    variants: Variants
    verified: dict[str, Check]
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


class Injector:
    def __init__(self, submission: Submission, runner: Runner) -> None:
        self._target = Target(submission.program, submission.assignment)
        self._prover = Prover(runner, submission.assignment, self._target.names.sources)

    def inject(self, arms: Sequence[Arm]) -> Injected:
        program = self._target.program
        injected = Injected(Variants(program, {}), {}, {})
        for name, carrier, text in arms:
            try:
                rewrite, check = self._prover.first_equivalent(carrier.rewrites(self._target, text))
            except NotEquivalent as reason:
                injected.skipped[name] = str(reason)
                continue
            pairs = enumerate(zip(program.files, rewrite.program.files, strict=True))
            injected.verified[name] = check
            injected.variants.patches[name] = tuple(
                Patch.between(index, old, new) for index, (old, new) in pairs if old != new
            )
        return injected


def unverifiable(runner: Runner, submissions: Sequence[Submission]) -> list[str]:
    """A notice for each cause that keeps programs from being compiled here."""
    languages = sorted({submission.program.language for submission in submissions})
    causes = dict.fromkeys(filter(None, map(runner.missing, languages)))
    return [
        f"{cause.rstrip('.')}. Those programs were neither compiled nor run, "
        "and their variants were checked by their tokens alone."
        for cause in causes
    ]
