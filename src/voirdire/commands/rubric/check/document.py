"""A rubric check, as a document."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from voirdire.commands.rubric.blocks import the_edit, tone_of, verdict_cell, warnings
from voirdire.commands.rubric.check import wording
from voirdire.commands.rubric.check.domains import DomainResult
from voirdire.commands.rubric.check.evidence import LossEvidence
from voirdire.commands.rubric.check.groups import GroupResult
from voirdire.commands.rubric.check.labels import stored_labels
from voirdire.commands.rubric.check.records import PairVerdicts, PastCheck, lean
from voirdire.commands.rubric.check.results import CheckResult, changed_pairs
from voirdire.core.pairs import AnswerPair
from voirdire.render.charts import Bar, Bars
from voirdire.render.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Headline,
    PageOnly,
    Quote,
    Section,
    SideBySide,
    Table,
    TerminalOnly,
    Text,
)
from voirdire.store import Store

_RECENT = 3
_HEADINGS = "Domain", ">Judged", ">Changed", ">Noise", ">Labels", ">Loss", ">At most", "Verdict"
_LEGEND = (
    "Noise is how often the old rubric, asked again, changes its verdict. Labels counts the "
    "changed pairs that have one. Losses are points of agreement, as measured and at most."
)
_MOST_OF_A_DOMAIN = 25
_LONGEST_TITLE = 100
_LONGEST_TEXT = 2000
_SAID: dict[str | None, str] = {
    "tie": "a tie",
    "first": "whichever came first",
    "second": "whichever came second",
}


def document(result: CheckResult, *, whole_history: bool = False) -> Document:
    """The page always has the whole history."""
    plan = result.plan
    title = f"Rubric check of {plan.old.name} to {plan.new.name}, judged by {plan.model}"
    return Document(title, list(_blocks(result, whole_history)))


def _blocks(result: CheckResult, whole_history: bool) -> Iterator[Block]:
    plan, history = result.plan, result.history
    yield Headline(
        wording.headline(result),
        "doubtful" if result.verdict == "safe" and result.cautions else tone_of(result.verdict),
        [*wording.covered(result), *warnings([*result.cautions, *result.notices])],
        [wording.advice(result), *wording.next_steps(result)],
    )
    if not plan.identical:
        yield Bullets(list(wording.findings(result)))
        yield the_edit(plan.old.text, plan.new.text, result.causes)
        rows = [_domain_row(result, domain) for domain in result.domains]
        rows += map(_group_row, result.groups[: wording.MOST_NAMED])
        charts = PageOnly(lambda: _charts(result))
        yield Section("By domain", [Table(_HEADINGS, rows), Text(_LEGEND, "faint"), charts])
        yield PageOnly(lambda: _changed_pairs(result))
    if whole_history or len(history) > 1:
        recent = TerminalOnly([_history(history if whole_history else history[-_RECENT:])])
        yield Section("Checks in this folder", [recent, PageOnly(lambda: [_history(history)])])
    spent = (each.sentence for each in result.spending)
    yield Text(" ".join([f"Seed {plan.settings.seed}.", *spent]), "faint")


def _domain_row(result: CheckResult, domain: DomainResult) -> tuple[str | Text, ...]:
    noise = f"{domain.noise.changed / domain.noise.asked:.0%}" if domain.noise else "-"
    bound = f"{100 * result.loss_at_most(domain):.1f}"
    cells = _cells(domain.evidence, domain.pairs, domain.changed, noise)
    return domain.domain, *cells, bound, verdict_cell(domain.verdict)


def _group_row(result: GroupResult) -> tuple[str | Text, ...]:
    found = result.evidence
    cells = _cells(found, result.group.pairs, found.changed / found.judged, noise="-")
    return f"where {wording.group_name(result)}", *cells, "-", verdict_cell(result.verdict)


def _cells(found: LossEvidence, pairs: int, changed: float, noise: str) -> tuple[str, ...]:
    return (
        f"{found.judged:,}/{pairs:,}",
        f"{found.changed:,} ({changed:.0%})",
        noise,
        f"{len(found.losses):,}",
        "-" if found.loss is None else f"{100 * found.loss:.1f}",
    )


def _history(checks: Sequence[PastCheck]) -> Table:
    rows: list[Sequence[str | Text]] = [
        (
            each.when,
            f"{each.old} {each.old_hash}",
            f"{each.new} {each.new_hash}",
            verdict_cell(each.verdict),
        )
        for each in checks
    ]
    return Table(("Checked", "Old", "New", "Verdict"), rows)


def _charts(result: CheckResult) -> Iterator[Section]:
    changed = [
        Bar(each.domain, each.changed, f"{each.changed:.0%} ({each.evidence.changed:,})")
        for each in result.domains
    ]
    yield Section("Changed verdicts", [Figure(Bars(changed, 1))])
    if agreement := list(_agreement(result)):
        yield Section("Agreement with the pairs' own labels", [Figure(Bars(agreement, 1))])


def _agreement(result: CheckResult) -> Iterator[Bar]:
    """On the pairs' own labels. People label only changed pairs, which are no fair sample."""
    for domain in result.domains:
        credits = [
            [1 - abs(lean(verdict) - lean(each.label)) for verdict in (each.old, each.new)]
            for each in domain.judged.comparisons
            if each.label and each.old and each.new
        ]
        for rubric, earned in zip(("old", "new"), zip(*credits, strict=True), strict=False):
            share = fmean(earned)
            yield Bar(f"{domain.domain}, {rubric}", share, f"{share:.1%} of {len(earned):,}")


def _changed_pairs(result: CheckResult) -> Iterator[Section]:
    """Those whose verdict the edit changed, as far as a labeller may see them."""
    with Store(result.folder) as store:
        pairs, labels = changed_pairs(store, result.run), stored_labels(store)
    # Not this batch alone: the later ones come from the same pairs.
    undecided = (each for each in result.domains if each.verdict == "undecided")
    blind = {key for each in undecided for key in each.unlabelled}
    domains = []
    for domain in result.domains:
        changed = [each.labelled_by(labels) for each in domain.changes]
        changed.sort(key=lambda each: 0 if each.key in blind else -each.loss)
        if shown := changed[:_MOST_OF_A_DOMAIN]:
            title = f"{domain.domain}: {len(shown)} of {len(changed):,}, losses first"
            sections = [_pair_section(pairs[each.key], each, each.key in blind) for each in shown]
            domains.append(Section(title, sections, folded=True))
    if domains:
        yield Section("Changed pairs", domains)


def _pair_section(pair: AnswerPair, said: PairVerdicts, awaits_label: bool) -> Section:
    if awaits_label:
        fate = "Awaits a label"
        note = Text(
            "The judge's verdicts are left out, so that they cannot sway the label.", "faint"
        )
    else:
        fate = "Worse" if said.loss > 0 else "Better" if said.loss < 0 else "Changed"
        old, new, given = (_SAID.get(each, each) for each in (said.old, said.new, said.label))
        labelled = f"The label is {given}." if said.label else "It has no label."
        note = Text(f"The old rubric chose {old} and the new one {new}. {labelled}")
    answers = [Quote(_cut(pair.answer_a), "Answer A"), Quote(_cut(pair.answer_b), "Answer B")]
    return Section(
        _cut(pair.prompt, _LONGEST_TITLE, "..."),
        [note, Quote(_cut(pair.prompt)), SideBySide(answers)],
        folded=True,
        label=f"{fate}:",
    )


def _cut(text: str, longest: int = _LONGEST_TEXT, sign: str = " [cut short]") -> str:
    return text if len(text) <= longest else text[:longest] + sign
