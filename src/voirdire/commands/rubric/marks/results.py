"""How an edit to a code-grading rubric moves marks and passes, in points out of 100."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from voirdire.commands.rubric.check.records import GateVerdict, worst_of
from voirdire.commands.rubric.marks.regrading import MarksPlan, Regraded
from voirdire.core.grade import Outcome
from voirdire.core.thresholds import FULL_MARKS
from voirdire.models.asking import WORTH_ASKING_AGAIN
from voirdire.run import RunResult, facts_of, plan_of
from voirdire.stats.distributions import t_beyond
from voirdire.stats.intervals import ALPHA, Estimate, lower_bound, upper_bound
from voirdire.stats.significance import sign_test
from voirdire.store import Store

_TESTS_PER_GROUP = 3


@dataclass(frozen=True, slots=True)
class Shift:
    estimate: Estimate
    significant: bool

    def verdict(self, tolerance: float) -> GateVerdict:
        if -tolerance < self.estimate.low and self.estimate.high < tolerance:
            return "safe"
        return "drift" if self.significant else "undecided"


def mean_shift(changes: Sequence[float], alpha: float) -> Shift:
    """A t interval. A few equal changes give it no width, so the sign test has to agree."""
    value = statistics.fmean(changes)
    margin = math.inf
    if (count := len(changes)) > 1:
        error = statistics.stdev(changes) / math.sqrt(count)
        margin = t_beyond(alpha, count - 1) * error
    estimate = Estimate(value, max(value - margin, -FULL_MARKS), min(value + margin, FULL_MARKS))
    return Shift(estimate, abs(value) > margin and _leans(changes, value, alpha))


def rate_shift(changes: Sequence[int], alpha: float) -> Shift:
    """Of changes of 1, 0 or -1, from exact bounds on the rises and on the falls."""
    count, rises, falls, tail = len(changes), changes.count(1), changes.count(-1), alpha / 4
    value = (rises - falls) / count
    low = lower_bound(rises, count, tail) - upper_bound(falls, count, tail)
    high = upper_bound(rises, count, tail) - lower_bound(falls, count, tail)
    return Shift(Estimate(100 * value, 100 * low, 100 * high), _leans(changes, value, alpha))


def fewest_to_prove(tolerance: float, alpha: float) -> int:
    """How many it takes for `rate_shift` to be safe, if none of them changes."""
    return math.floor(math.log(alpha / 4) / math.log(1 - tolerance / 100)) + 1


def _leans(changes: Sequence[float], way: float, alpha: float) -> bool:
    return sign_test((each * way > 0, each * way < 0) for each in changes) <= alpha / 2


@dataclass(frozen=True, slots=True)
class GroupShift:
    domain: str
    """`all`, `language NAME` or `problem NAME`."""
    n: int
    changed: int
    verdict: GateVerdict
    pooled: bool
    """Too small to be proved safe, so it counts as part of `all` unless it drifts or all moved."""
    marks: Shift
    passes: Shift
    movement: Shift
    """How much further marks move, up or down, than on a repeat under the old rubric."""
    noise: float
    """How far they move on that repeat."""
    gained_pass: int
    lost_pass: int
    programs: int
    """How many of those graded are different."""


@dataclass(frozen=True, slots=True)
class MarksShift(RunResult):
    plan: MarksPlan
    domains: tuple[GroupShift, ...]
    fewest_to_prove: int
    ungraded: dict[Outcome, int]
    unmeasured: tuple[str, ...] = ()
    """The groups in which no submission got its grades."""

    @property
    def verdict(self) -> GateVerdict:
        said = {each.verdict for each in self.domains if each.verdict == "drift" or not each.pooled}
        return worst_of(said | {"undecided"} if self.unmeasured else said)

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "domains": list(map(asdict, self.domains)),
            "tolerance": self.plan.tolerance,
            "ungraded": self.ungraded,
            "unmeasured": list(self.unmeasured),
            "finished": self.finished,
            "calls": self.calls,
            "notices": list(self.plan.notices),
        }


def read_marks_shift(store: Store, run: str) -> MarksShift:
    plan = plan_of(store, run, MarksPlan)
    records = list(store.all(run, Regraded))
    every = _grouped(records)
    groups = {name: group for name, group in every.items() if any(each.scores for each in group)}
    # With one language or one problem, several names stand for the same test.
    distinct = len(set(map(tuple, groups.values())))
    alpha = ALPHA / (_TESTS_PER_GROUP * max(distinct, 1))
    ungraded = Counter(each.outcome for each in records if not each.scores)
    is_whole = len(records) == plan.submissions and WORTH_ASKING_AGAIN.isdisjoint(ungraded)
    return MarksShift(
        plan=plan,
        domains=tuple(_shift(*group, plan, alpha) for group in groups.items()),
        fewest_to_prove=fewest_to_prove(plan.tolerance, alpha),
        ungraded=dict(ungraded),
        **facts_of(store, run, has_every_answer=is_whole),
        unmeasured=tuple(name for name in every if name not in groups),
    )


def _grouped(records: Sequence[Regraded]) -> dict[str, list[Regraded]]:
    groups = defaultdict(list)
    for each in records:
        for name in ("all", f"language {each.language}", f"problem {each.problem}"):
            groups[name].append(each)
    return dict(sorted(groups.items()))


def _shift(name: str, records: Sequence[Regraded], plan: MarksPlan, alpha: float) -> GroupShift:
    graded = [(*each.scores, each.pass_mark) for each in records if each.scores]
    changes = [new - old for old, _, new, _ in graded]
    noise = [abs(again - old) for old, again, _, _ in graded]
    flips = [(new >= to_pass) - (old >= to_pass) for old, _, new, to_pass in graded]
    beyond_noise = [abs(change) - usual for change, usual in zip(changes, noise, strict=True)]
    marks, passes = mean_shift(changes, alpha), rate_shift(flips, alpha)
    movement = mean_shift(beyond_noise, alpha)
    # Marks that move less than a repeat moves them are no fault of the edit.
    shifts = [marks, passes, *([movement] if movement.estimate.value > 0 else [])]
    verdicts = {each.verdict(plan.tolerance) for each in shifts}
    # Those without a grade could all have moved.
    if 100 * (1 - len(graded) / len(records)) >= plan.tolerance:
        verdicts.add("undecided")
    # A copy gets its original's grades, so safety must hold again without it.
    different = _without_copies(records)
    programs = [each for each in different if each.scores]
    if len(programs) < len(graded) and _shift(name, programs, plan, alpha).verdict != "safe":
        verdicts.add("undecided")
    verdict: GateVerdict = "safe" if plan.old.rubric == plan.new.rubric else worst_of(verdicts)
    ways = {
        (change > 0) - (change < 0) if beyond >= plan.tolerance or (flip and not usual) else 0
        for change, beyond, flip, usual in zip(changes, beyond_noise, flips, noise, strict=True)
    }
    moved_whole = verdict == "undecided" and len(graded) > 1 and ways in ({1}, {-1})
    small = name != "all" and len(different) < fewest_to_prove(plan.tolerance, alpha)
    return GroupShift(
        domain=name,
        n=len(graded),
        changed=sum(map(bool, changes)),
        verdict=verdict,
        pooled=small and not moved_whole,
        marks=marks,
        passes=passes,
        movement=movement,
        noise=statistics.fmean(noise),
        gained_pass=flips.count(1),
        lost_pass=flips.count(-1),
        programs=len(programs),
    )


def _without_copies(records: Sequence[Regraded]) -> list[Regraded]:
    """Where only some copies got their grades, it is one of those."""
    graded_last = sorted(records, key=lambda each: bool(each.scores))
    return list({each.program or each.id: each for each in graded_last}.values())
