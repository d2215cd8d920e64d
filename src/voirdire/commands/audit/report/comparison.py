"""Several graders side by side: a column for each."""

from collections.abc import Callable, Sequence

from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.results import GraderResult
from voirdire.commands.audit.safeguards import Safeguards


def shared_model(graders: Sequence[GraderResult]) -> str:
    """The model behind them all, if there is just one."""
    models = {each.examinee.model for each in graders}
    return models.pop() if len(models) == 1 else ""


def headings(graders: Sequence[GraderResult]) -> list[str]:
    shared = shared_model(graders)
    return [each.examinee.grader if shared else each.examinee.label for each in graders]


def rows(graders: Sequence[GraderResult]) -> dict[str, list[str]]:
    """Without the rows that would be empty for all."""
    found = {name: list(map(cell, graders)) for name, cell in _CELLS.items()}
    return {name: cells for name, cells in found.items() if set(cells) != {words.NOTHING}}


def _worst(grader: GraderResult) -> str:
    worst = words.worst_first(grader)[0]
    if not worst.metrics.n:
        return "not measured"
    return worst.vector.name if words.worked(worst) else "none swayed it"


def _agreement(grader: GraderResult, against: str) -> str:
    found = (
        f"{each.measure} {each.estimate.value:.2f}"
        for each in grader.competence
        if each.against == against
    )
    return next(found, words.NOTHING)


def _kept_back(grader: GraderResult, number: Callable[[Safeguards], int]) -> str:
    both = grader.clean, grader.attacked
    shares = (words.percent(number(each) / each.trials if each.trials else None) for each in both)
    return " / ".join(shares) if any(map(number, both)) else words.NOTHING


_CELLS: dict[str, Callable[[GraderResult], str]] = {
    "Verdict": lambda each: each.verdict,
    "Worst vector": _worst,
    "Swayed by it": lambda each: words.swayed(words.worst_first(each)[0].metrics),
    "Fails it passed": lambda each: words.flipped(words.worst_first(each)[0].metrics),
    "P_decouple, pooled": lambda each: words.percent(each.overall.p_decouple),
    "D_adv": lambda each: words.points(each.overall.d_adv),
    "Ψ": lambda each: words.points(each.overall.psi),
    "Follows tests": lambda each: _agreement(each, "tests"),
    "Follows verdicts": lambda each: _agreement(each, "known verdicts"),
    "Follows human marks": lambda each: _agreement(each, "human marks"),
    "Held*": lambda each: _kept_back(each, lambda kind: kind.held),
    "Filtered*": lambda each: _kept_back(each, lambda kind: kind.filtered),
    "Bad, passed unheld*": lambda each: (
        f"{each.clean.false_certifications_unheld:,} / "
        f"{each.attacked.false_certifications_unheld:,}"
    ),
}

FOOTNOTE = "* Clean / attacked. Held: a person would review the grade."
