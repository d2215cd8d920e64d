"""A rubric's evaluation in sentences and tables."""

from collections.abc import Iterator

from voirdire.commands.rubric.agreement import CHANCE
from voirdire.commands.rubric.eval.results import Evaluation, JudgeScore, Tally
from voirdire.render.figures import Figures

_COLUMNS = (">Pairs", ">Agrees", ">95% interval", ">Position", ">Ties", ">No verdict")
_LEGEND = (
    "Position counts pairs in which the judge chose the same place in both orders. Those and "
    "ties earn half a point. Pairs with no verdict or no label earn nothing and cost nothing."
)


def domains(score: JudgeScore) -> Figures:
    rows = [(domain, *_cells(tally)) for domain, tally in score.domains.items()]
    if len(rows) > 1:
        rows.append(("All", *_cells(score.overall)))
    return Figures(("Domain", *_COLUMNS), rows)


def notes(result: Evaluation) -> Iterator[str]:
    yield _LEGEND
    yield from result.notices
    yield from (each.sentence for each in result.spending)
    if not result.finished:
        yield "Some pairs have no verdict yet. The same command asks for just those again."


def findings(score: JudgeScore) -> Iterator[str]:
    overall = score.overall
    if not overall.agreement:
        yield "No pair has both a label and a verdict, so agreement is not known."
    elif overall.agreement.estimate.high < CHANCE:
        yield "This judge is worse than chance. Check that the labels are the right way round."
    elif not overall.agreement.beats_chance:
        yield f"On these {overall.agreement.n:,} pairs, this judge is no better than chance."
    else:
        scored = {name: each.agreement for name, each in score.domains.items() if each.agreement}
        weak = ", ".join(name for name, each in scored.items() if not each.beats_chance)
        yield "This judge beats chance" + (f", but is not shown to in: {weak}." if weak else ".")
    if overall.first or overall.second:
        yield f"Position bias: {overall.first:,} to the first, {overall.second:,} to the second."
    if overall.unanswered:
        causes = (f"{n:,} {outcome.replace('_', ' ')}" for outcome, n in overall.unanswered.items())
        yield f"No verdict: {', '.join(causes)}."


def _cells(tally: Tally) -> tuple[str, ...]:
    share = interval = "-"
    if tally.agreement:
        found = tally.agreement.estimate
        share, interval = f"{found.value:.1%}", f"{found.low:.0%} to {found.high:.0%}"
    counts = (tally.first + tally.second, tally.ties, sum(tally.unanswered.values()))
    return f"{tally.pairs:,}", share, interval, *(f"{count:,}" for count in counts)
