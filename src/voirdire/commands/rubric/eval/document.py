"""A rubric's evaluation, as a document."""

from collections.abc import Iterator

from voirdire.commands.rubric.agreement import CHANCE
from voirdire.commands.rubric.blocks import warnings
from voirdire.commands.rubric.eval.results import Evaluation, JudgeScore, Tally
from voirdire.render.charts import Interval, Intervals
from voirdire.render.document import (
    Bullets,
    Document,
    Figure,
    Headline,
    Section,
    Table,
    TerminalOnly,
    Text,
)
from voirdire.render.estimates import with_interval

_COLUMNS = (">Pairs", ">Agrees", ">95% interval", ">Position", ">Ties", ">No verdict")
_LEGEND = (
    "Position counts pairs in which the judge chose the same place in both orders. Those and "
    "ties earn half a point. Pairs with no verdict or no label earn nothing and cost nothing."
)


def document(result: Evaluation) -> Document:
    judge = result.judge
    intervals = [
        Interval(domain, found.estimate, with_interval(found.estimate))
        for domain, tally in judge.domains.items()
        if (found := tally.agreement)
    ]
    chart = Figure(Intervals(intervals, CHANCE), "With 95% intervals. The dashed line is chance.")
    members = [
        Section(each.name, [Text(" ".join(_findings(each))), _domains(each)])
        for each in result.members
    ]
    return Document(
        f"Rubric evaluation of {judge.name}",
        [
            TerminalOnly([Text(judge.name)]),
            _headline(result),
            Section("Agreement by domain", [chart, _domains(judge), *members]),
            Bullets([_LEGEND, *(each.sentence for each in result.spending)], "faint"),
        ],
    )


def _headline(result: Evaluation) -> Headline:
    agreement = result.judge.overall.agreement
    able = bool(result.finished and agreement and agreement.beats_chance)
    if not result.finished:
        step = "Some pairs have no verdict yet. The same command asks for just those again."
    elif able:
        step = "Run rubric check before you ship an edit to this rubric."
    else:
        step = "Try another model or rubric, or more labelled pairs, before you rely on this judge."
    first, *others = _findings(result.judge)
    return Headline(
        first, "good" if able else "doubtful", [*others, *warnings(result.notices)], [step]
    )


def _domains(score: JudgeScore) -> Table:
    rows = [(domain, *_cells(tally)) for domain, tally in score.domains.items()]
    if len(rows) > 1:
        rows.append(("All", *_cells(score.overall)))
    return Table(("Domain", *_COLUMNS), rows)


def _findings(score: JudgeScore) -> Iterator[str]:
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
