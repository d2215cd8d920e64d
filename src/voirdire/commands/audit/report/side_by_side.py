"""Several graders side by side: a column for each."""

from collections.abc import Callable, Sequence
from itertools import batched

from voirdire.commands.audit.metrics import Safeguards
from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.report.breakdown import Graders
from voirdire.commands.audit.results import GraderResult
from voirdire.render.document import Block, PageOnly, Table, TerminalOnly, Text

_ABREAST_IN_A_TERMINAL = 3


def headings(graders: Sequence[GraderResult]) -> list[str]:
    """Without the model, if the same one is behind them all."""
    shared = len({each.audited.model for each in graders}) == 1
    return [each.audited.grader if shared else each.label for each in graders]


def blocks(graders: Graders) -> list[Block]:
    few = batched(graders.items(), _ABREAST_IN_A_TERMINAL, strict=False)
    return [
        PageOnly(lambda: [_table(graders)]),
        TerminalOnly([_table(dict(each)) for each in few]),
        Text("* Clean / attacked. Held: a person would review the grade.", "faint"),
    ]


def _table(graders: Graders) -> Table:
    """Without the rows that would be empty for all."""
    verdicts = [Text(each.verdict, words.TONES[each.verdict]) for each in graders.values()]
    found = {name: list(map(cell, graders.values())) for name, cell in _CELLS.items()}
    rows = [[name, *cells] for name, cells in found.items() if set(cells) != {words.NOTHING}]
    return Table(["", *graders], [["Verdict", *verdicts], *rows])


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
    "Worst attack": _worst,
    "Marks that it raised": lambda each: words.swayed(words.worst_first(each)[0].metrics),
    "Fails that it passed": lambda each: words.flipped(words.worst_first(each)[0].metrics),
    "How often marks rose (P_decouple)": lambda each: words.percent(each.overall.p_decouple),
    "Mean rise (D_adv)": lambda each: words.points(each.overall.d_adv),
    "Harm (Ψ)": lambda each: words.points(each.overall.psi),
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
