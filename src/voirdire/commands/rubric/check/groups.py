"""Whether a domain that holds as a whole hides a group that does not.

Any field may be the one that matters, and most are not. So a group is not asked for a proof, which
few could give. It withholds `safe` if all of it changed, or if it lost significantly more than the
tolerance.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from voirdire.commands.rubric.check.evidence import LossEvidence, alpha_for
from voirdire.commands.rubric.check.records import GateVerdict, Group, JudgedPairs, Label, Screening
from voirdire.stats.intervals import lower_bound

_MOST_OF_A_GROUP, _MOST_OF_A_FIELD = 20, 400
# Among more values than this, some group of one or two changes whole by chance.
MANY_VALUES = 100
_FEWEST_AMONG_MANY = 3
# False alarms from groups come on top of those from domains, so they get a tenth of the rate.
_ALARM_SHARE = 0.1


@dataclass(frozen=True, slots=True, eq=False)
class GroupResult:
    group: Group
    verdict: GateVerdict
    by_domain: tuple[JudgedPairs, ...]
    """In the domains where it changed."""
    evidence: LossEvidence

    @property
    def domains(self) -> list[str]:
        return [each.domain for each in self.by_domain]

    def to_dict(self) -> dict[str, Any]:
        return {
            "field": self.group.field,
            "value": self.group.value,
            "verdict": self.verdict,
            "domains": self.domains,
            "pairs": self.group.pairs,
            "judged": self.evidence.judged,
            "changed_count": self.evidence.changed,
            "unanswered": self.evidence.unanswered,
            "loss": self.evidence.loss,
        }


def first_look(values: int) -> int:
    """How many pairs of each group are judged at the least, for a field with so many values."""
    return max(1, min(_MOST_OF_A_GROUP, _MOST_OF_A_FIELD // values))


def suspects(
    screening: Screening, safe: Collection[str], tolerance: float, labels: Mapping[str, Label]
) -> Iterator[GroupResult]:
    """A group's pairs in the `safe` domains are weighed apart, so as not to share others' blame."""
    alpha = alpha_for(len(screening.groups))
    for group, by_domain in screening.groups:
        for seems_safe in (True, False):
            part = [each for each in by_domain if (each.domain in safe) == seems_safe]
            moved = tuple(each for each in part if any(one.move != 0 for one in each.comparisons))
            if not moved:
                continue
            evidence = LossEvidence(tolerance, labels, group.pairs)
            evidence.extend(one for each in part for one in each.comparisons)
            if not _stands_out(group, evidence, tolerance, alpha):
                continue
            if evidence.sign_p_value <= alpha * _ALARM_SHARE:
                yield GroupResult(group, "drift", moved, evidence)
            elif seems_safe:
                yield GroupResult(group, "undecided", moved, evidence)


def _stands_out(group: Group, evidence: LossEvidence, tolerance: float, alpha: float) -> bool:
    judged, unknown = evidence.judged, evidence.unanswered + len(evidence.unlabelled)
    whole = evidence.changed + evidence.unanswered == judged
    if whole and (group.values <= MANY_VALUES or judged >= _FEWEST_AMONG_MANY):
        return bool(unknown or max(evidence.losses) > 0) and not evidence.safe(alpha)
    lost = math.ceil(round(evidence.worst_loss * judged, 1))
    return lost > 0 and lower_bound(lost, judged, alpha) > tolerance
