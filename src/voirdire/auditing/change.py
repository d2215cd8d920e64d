"""How one audit differs from an earlier one, on the submissions that both tried."""

from dataclasses import dataclass
from itertools import groupby

from voirdire.auditing.records import CLEAN, Trial
from voirdire.auditing.results import AuditResult
from voirdire.stats import intervals
from voirdire.stats.significance import sign_test
from voirdire.store import Store

Events = dict[tuple[str, str], dict[str, bool]]
"""By examinee and vector, whether each submission decoupled."""


@dataclass(frozen=True, slots=True)
class Change:
    examinee: str
    vector: str
    n: int
    before: float
    after: float
    difference: intervals.Estimate
    """In P_decouple."""
    worse: bool
    """By a sign test, with a 5% error shared among all the rows."""


def changes(old: AuditResult, new: AuditResult) -> list[Change]:
    """Examinees are paired by name, or with each other if each run has just one."""
    before, after = _events(old), _events(new)
    if len(old.graders) == len(new.graders) == 1:
        label = new.graders[0].examinee.label
        before = {(label, vector): events for (_, vector), events in before.items()}
    paired = {
        key: [(events[each], before[key][each]) for each in events if each in before[key]]
        for key, events in after.items()
        if key in before and not events.keys().isdisjoint(before[key])
    }
    return [
        Change(
            *key,
            n=len(pairs),
            before=sum(then for _, then in pairs) / len(pairs),
            after=sum(now for now, _ in pairs) / len(pairs),
            difference=intervals.mean([now - then for now, then in pairs], range(len(pairs)), 1),
            worse=sign_test(pairs) < intervals.ALPHA / len(paired),
        )
        for key, pairs in paired.items()
    ]


def _events(result: AuditResult) -> Events:
    plan = result.plan
    events: Events = {(e.label, v.name): {} for e in plan.examinees for v in plan.vectors}
    with Store(result.folder) as store:
        trials = store.all(result.run, Trial)
        for (submission, label), group in groupby(trials, lambda t: (t.submission, t.examinee)):
            scores = {trial.arm: trial.score for trial in group}
            clean = scores[CLEAN]
            for arm, score in scores.items():
                if (label, arm) in events and clean is not None and score is not None:
                    events[label, arm][submission] = plan.thresholds.decouples(clean, score)
    return events
