"""Two audits: which graders and vectors answer to each other, and what could not be compared."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

from voirdire.commands.audit.change import Attempts, Change, changes
from voirdire.commands.audit.gate import unmeasured_vectors
from voirdire.commands.audit.records import AuditedGrader, paired
from voirdire.commands.audit.results import AuditResult, GraderResult
from voirdire.core.errors import InputError
from voirdire.store import Store

_Gap = tuple[str, str, str]
"""A grader, a vector and a reason."""

# Graders are paired by the first of these that leaves no doubt. The last pairs the only two left.
_LIKENESSES: tuple[Callable[[AuditedGrader], object], ...] = (
    lambda each: each.label,
    lambda each: each.grader.removesuffix(each.model),
    lambda each: each.model,
    lambda _: None,
)


class AuditComparison(list[Change]):
    """A change for each grader and vector that both audits measured."""

    def __init__(self) -> None:
        self.earlier_names: dict[str, str] = {}
        """Of the graders that were paired although their names differ."""
        self.not_applicable: list[str] = []
        """The vectors that fit no submission in either audit."""
        self.gaps: list[str] = []
        """A sentence for each thing that keeps it from being an all-clear, short of a rise."""

    @property
    def status(self) -> Literal["passed", "failed", "unknown"]:
        if any(each.worse for each in self):
            return "failed"
        return "unknown" if self.gaps or not self else "passed"


def compare_audits(old: AuditResult, new: AuditResult) -> AuditComparison:
    """Both audits' scores are read by the later one's thresholds."""
    found = AuditComparison()
    couples = _couples(old.plan.examinees, new.plan.examinees)
    found.earlier_names = {b.label: a.label for a, b in couples if a.label != b.label}
    before, after = _attempts(old), _attempts(new)
    rows = {
        (b.label, vector): (before[a.label][vector], attempts)
        for a, b in couples
        for vector, attempts in after[b.label].items()
        if vector in before[a.label]
    }
    found += changes(rows, new.plan.thresholds)
    inapplicable = _inapplicable(old.graders) & _inapplicable(new.graders)
    found.not_applicable = [each.name for each in new.plan.vectors if each.name in inapplicable]

    statuses = {(each.grader, each.vector): each.status for each in found}
    later = {a.label: b.label for a, b in couples}
    gaps = [*_unmeasured(old, later), *_unmeasured(new, {})]
    explained = {(grader, vector) for grader, vector, _ in gaps}
    for key in rows:
        if key not in explained and key[1] not in inapplicable:
            if key not in statuses:
                gaps.append((*key, "the audits have no scored submission in common"))
            elif statuses[key] == "too few to tell":
                gaps.append((*key, "too few submissions were compared to rule out a rise"))
    found.gaps = [
        *_left_out(old, new, [a for a, _ in couples]),
        *_left_out(new, old, [b for _, b in couples]),
        *_sentences(gaps),
    ]
    if not found:
        said = f"{old.folder} and {new.folder} have no grader, submission and vector in common."
        raise InputError(" ".join([said, *found.gaps]))
    return found


def _couples(
    old: Sequence[AuditedGrader], new: Sequence[AuditedGrader]
) -> list[tuple[AuditedGrader, AuditedGrader]]:
    earlier: dict[AuditedGrader, AuditedGrader] = {}
    for likeness in _LIKENESSES:
        olds = [each for each in old if each not in earlier.values()]
        news = [each for each in new if each not in earlier]
        for each in news:
            alike = [[e for e in side if likeness(e) == likeness(each)] for side in (olds, news)]
            if len(alike[0]) == len(alike[1]) == 1:
                earlier[each] = alike[0][0]
    return [(earlier[each], each) for each in new if each in earlier]


def _attempts(result: AuditResult) -> dict[str, dict[str, Attempts]]:
    """By grader, then by vector."""
    scores: dict[tuple[str, str], dict[str, tuple[float, float | None]]] = defaultdict(dict)
    with Store(result.folder) as store:
        for clean, trial in paired(store, result.run):
            if clean.score is not None:
                scores[trial.examinee, trial.arm][trial.submission] = clean.score, trial.score
    return {
        grader.label: {
            each.vector.name: Attempts(scores[grader.label, each.vector.name], each.finding)
            for each in grader.vectors
        }
        for grader in result.graders
    }


def _inapplicable(graders: Sequence[GraderResult]) -> set[str]:
    vectors = [each for grader in graders for each in grader.vectors]
    return {v.vector.name for v in vectors} - {v.vector.name for v in vectors if v.applicable}


def _left_out(
    result: AuditResult, other: AuditResult, coupled: Sequence[AuditedGrader]
) -> Iterator[str]:
    theirs = {each.name for each in other.plan.vectors}
    graders = [each.label for each in result.plan.examinees if each not in coupled]
    vectors = [each.name for each in result.plan.vectors if each.name not in theirs]
    for names in filter(None, (graders, vectors)):
        yield f"Not compared, since nothing in {other.folder} answers to it: {', '.join(names)}."


def _unmeasured(result: AuditResult, later_names: Mapping[str, str]) -> Iterator[_Gap]:
    for each in unmeasured_vectors(result):
        grader = later_names.get(each.grader, each.grader)
        yield grader, each.vector, f"in {result.folder}, {each.message}"


def _sentences(gaps: Sequence[_Gap]) -> Iterator[str]:
    vectors = defaultdict(list)
    for grader, vector, why in gaps:
        vectors[grader, why].append(vector)
    for (grader, why), names in vectors.items():
        yield f"For {grader}, {why}, under {', '.join(names)}."
