"""What a run found, from its records."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from voirdire.commands.rubric.propagate.labelling import labels_path
from voirdire.commands.rubric.propagate.records import (
    MATCHES,
    RUBRICS,
    Labelled,
    Margins,
    PromptComparisons,
    PropagationPlan,
    Trained,
)
from voirdire.core.grade import Outcome
from voirdire.core.pairs import Side
from voirdire.run import RunResult, facts_of, plan_of
from voirdire.stats.intervals import ALPHA, Estimate, lower_bound, mean, upper_bound
from voirdire.store import Store

DISPUTED = "disputed"
"""The new rubric's labels, on just the pairs where the old rubric says the opposite."""


@dataclass(frozen=True, slots=True)
class LabelCount:
    """Of the pairs for training."""

    rubric: str
    kept: int
    ties: int
    position_bias: int
    unanswered: int
    agreement: Estimate | None
    """With the pairs' own labels, where they have any."""


@dataclass(frozen=True, slots=True)
class Movement:
    """How far training moved a policy towards the answers that some held-out labels prefer."""

    group: str
    policy: str
    labels: str
    pairs: int
    margin: Estimate | None
    """None with fewer than two prompts, which give no interval."""


@dataclass(frozen=True, slots=True)
class WinRate:
    group: str
    policy: str
    against: str
    prompts: int
    left_out: int
    """Prompts that were too long, or that lack a verdict for either figure."""
    mean: Estimate | None
    best_of_n: Estimate | None


@dataclass(frozen=True, slots=True)
class PropagationResult(RunResult):
    plan: PropagationPlan
    labels: list[LabelCount]
    reversed_labels: int
    trained: list[Trained]
    movements: list[Movement]
    win_rates: list[WinRate]
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "judge": plan.judge,
            "policy": plan.policy,
            "evaluator": plan.evaluator if plan.policy else None,
            "settings": plan.settings.model_dump(mode="json"),
            "seed": plan.seed,
            "calls": self.calls,
            "labels": [
                asdict(each) | {"file": str(labels_path(self.folder, each.rubric))}
                for each in self.labels
            ],
            "reversed_labels": self.reversed_labels,
            "trained": list(map(asdict, self.trained)),
            "movements": list(map(asdict, self.movements)),
            "win_rates": list(map(asdict, self.win_rates)),
            "notices": self.notices,
            "finished": self.finished,
        }


def read_propagation(store: Store, run: str) -> PropagationResult:
    plan = plan_of(store, run, PropagationPlan)
    labelled = list(store.all(run, Labelled))
    margins = {each.id: each.by_policy for each in store.all(run, Margins)}
    prompts = list(store.all(run, PromptComparisons))
    trained = [each for policy in RUBRICS if (each := store.get(run, Trained, policy))]
    counts = [count_labels(labelled, rubric) for rubric in RUBRICS]
    outcomes = {one.outcome for each in labelled for one in each.judgements.values()}
    compared = bool(prompts) and not any(each.calls_failed for each in prompts)
    is_labelled = bool(labelled) and Outcome.FAILED not in outcomes
    return PropagationResult(
        **facts_of(store, run, has_every_answer=is_labelled and (compared or not plan.policy)),
        plan=plan,
        labels=counts,
        reversed_labels=sum(bool(_label(each, DISPUTED)) for each in labelled if not each.held_out),
        trained=trained,
        movements=list(_movements(labelled, margins)),
        win_rates=list(_win_rates(prompts)),
        notices=[*plan.notices, *_cautions(counts, trained, margins)],
    )


def count_labels(labelled: Sequence[Labelled], rubric: str) -> LabelCount:
    judged = [(each, each.judgements[rubric]) for each in labelled if not each.held_out]
    verdicts = Counter(judgement.verdict for _, judgement in judged)
    credits = [judgement.credit(each.reference) for each, judgement in judged if each.reference]
    return LabelCount(
        rubric=rubric,
        kept=verdicts["A"] + verdicts["B"],
        ties=verdicts["tie"],
        position_bias=verdicts["first"] + verdicts["second"],
        unanswered=verdicts[None],
        agreement=_share(credits),
    )


def _label(pair: Labelled, labels: str) -> Side | None:
    if labels != DISPUTED:
        return pair.judgements[labels].winner
    old, new = (pair.judgements[rubric].winner for rubric in RUBRICS)
    return new if old and old != new else None


def _movements(
    labelled: Sequence[Labelled], margins: dict[str, dict[str, float]]
) -> Iterator[Movement]:
    measured = [each for each in labelled if margins.get(each.id)]
    for group in sorted({each.group for each in measured}):
        for policy, labels in product(RUBRICS, (*RUBRICS, DISPUTED)):
            values, prompts = [], []
            for each in measured:
                if each.group == group and (winner := _label(each, labels)):
                    values.append(margins[each.id][policy] * (1 if winner == "A" else -1))
                    prompts.append(each.prompt_key)
            margin = mean(values, prompts, math.inf) if len(set(prompts)) > 1 else None
            yield Movement(group, policy, labels, len(values), margin)


def _win_rates(prompts: Sequence[PromptComparisons]) -> Iterator[WinRate]:
    for group, match in product(sorted({each.group for each in prompts}), MATCHES):
        found = [
            each
            for prompt in prompts
            for each in prompt.bouts
            if prompt.group == group and (each.policy, each.against) == match
        ]
        whole = [each for each in found if each.mean is not None and each.best is not None]
        means, bests = _share([each.mean for each in whole]), _share([each.best for each in whole])
        yield WinRate(group, *match, len(whole), len(found) - len(whole), means, bests)


def _share(credits: Sequence[float | None]) -> Estimate | None:
    """Clopper and Pearson's interval, which part credits only make more cautious."""
    known = [each for each in credits if each is not None]
    if not known:
        return None
    won, trials = math.fsum(known), len(known)
    return Estimate(
        won / trials, lower_bound(won, trials, ALPHA / 2), upper_bound(won, trials, ALPHA / 2)
    )


def _cautions(
    counts: Sequence[LabelCount], trained: Sequence[Trained], margins: dict[str, dict[str, float]]
) -> Iterator[str]:
    for count in counts:
        if count.agreement and count.agreement.low <= 0.5:
            yield (
                f"Under the {count.rubric} rubric the judge is no better than chance on these "
                f"pairs: it agrees with {count.agreement.value:.0%} of their own labels."
            )
    if len(trained) > len({each.weights for each in trained}):
        yield "Both rubrics gave the same labels, so the two policies are one."
    if too_long := sum(not each for each in margins.values()):
        yield f"{too_long:,} held-out pairs were too long to measure."
