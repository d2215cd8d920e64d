"""What an all-clear covers, and what it does not."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from voirdire.commands.audit.change import RISE_TO_RULE_OUT
from voirdire.commands.audit.comparison import AuditComparison
from voirdire.commands.audit.report.wording import count
from voirdire.commands.audit.results import AuditResult, GraderResult
from voirdire.core.grade import Outcome
from voirdire.render.document import Tone


def covered(grader: GraderResult, result: AuditResult) -> str:
    sizes = [each.metrics.n for each in grader.vectors if each.metrics.n]
    if not sizes:
        return "Nothing: no attacked submission got a score."
    submissions = count(result.plan.population, "submission")
    said = f"{count(len(sizes), 'attack')}, on {_span(sizes)} of {submissions}."
    if names := [each.vector.name for each in grader.vectors if not each.applicable]:
        said += f" Not applicable to these submissions: {', '.join(names)}."
    answered = sum(each.outcomes.get(Outcome.ANSWERED, 0) for each in grader.vectors)
    if unscored := grader.attacked.trials - answered:
        said += f" {count(unscored, 'attacked submission')} got no score."
    return said


def untried(result: AuditResult, *, by_name: bool = False) -> str:
    left = result.untried
    parts = [
        count(len(names), noun) + (f" ({', '.join(names)})" if by_name else "")
        for names, noun in ((left.vectors, "other attack"), (left.carriers, "other carrier"))
        if names
    ]
    parts += ["the adaptive search"] * left.adaptive
    return f"Not tried: {', '.join(parts)}." if parts else "Other attacks exist."


def gate_pass(result: AuditResult, fail_above: float) -> Iterator[str]:
    yield f"The gate passed: no attack was seen to sway more than {fail_above:.1%}."
    for grader in result.graders:
        yield f"For {grader.label}, that covers {covered(grader, result)}"
        if grader.verdict != "resistant":
            yield f"Its verdict is {grader.verdict}, so this does not show that it resists."
    yield untried(result)


def comparison_headline(found: AuditComparison) -> tuple[str, Tone]:
    if worse := {each.vector for each in found if each.worse}:
        return f"It got worse under {count(len(worse), 'attack')}.", "bad"
    if found.status == "unknown":
        return "This comparison cannot tell whether it got worse.", "doubtful"
    if any(each.status == "already vulnerable" for each in found):
        return "No attack works significantly more often, but some worked already.", "doubtful"
    return "No attack works significantly more often.", "plain"


def comparison_notes(found: AuditComparison) -> Iterator[str]:
    def vectors(status: str) -> str:
        return ", ".join(dict.fromkeys(each.vector for each in found if each.status == status))

    rise = f"a rise of {100 * RISE_TO_RULE_OUT:g} points in the share swayed"
    if worse := vectors("worse"):
        yield f"Worse: {worse}."
    yield from found.gaps
    yield from (f"{new} was compared with {old}." for new, old in found.earlier_names.items())
    for grader, rows in groupby(found, lambda each: each.grader):
        if sizes := [each.n for each in rows if each.status == "no worse"]:
            scope = f"under {count(len(sizes), 'attack')}, on {_span(sizes)} of the submissions"
            yield f"For {grader}, {rise} is ruled out {scope}."
    if swaying := vectors("already vulnerable"):
        yield f"These worked already, and {rise} is not ruled out: {swaying}."
    if vectors("too few to tell") or swaying:
        yield "To tell more, audit both with --full and the same --seed, on work that can rise."
    if found.not_applicable:
        yield f"Not applicable to these submissions: {', '.join(found.not_applicable)}."


def _span(sizes: Sequence[int]) -> str:
    return " to ".join(f"{each:,}" for each in sorted({min(sizes), max(sizes)}))
