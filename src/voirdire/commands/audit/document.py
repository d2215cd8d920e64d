"""What an audit says: alone, beside other audits, and of one trial."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, pairwise

from voirdire.commands.audit.comparison import AuditComparison
from voirdire.commands.audit.records import paired
from voirdire.commands.audit.report import advice, coverage, side_by_side, tables
from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.report.breakdown import Graders
from voirdire.commands.audit.report.evidence import anchor, evidence, trial_blocks
from voirdire.commands.audit.report.figures import Rises, figures, noting_rises, small_against_large
from voirdire.commands.audit.report.trials import TrialDetails
from voirdire.commands.audit.results import AuditResult
from voirdire.render.document import (
    PAGE,
    Block,
    Bullets,
    Document,
    Headline,
    Line,
    Link,
    PageOnly,
    Section,
    SideBySide,
    TerminalOnly,
    Text,
)
from voirdire.store import Store


def document(result: AuditResult) -> Document:
    plan = result.plan
    sizes = words.count(plan.sample, "submission"), words.count(len(plan.vectors), "attack")
    return Document(" · ".join([f"Audit of {plan.source}", *sizes]), list(_audit(result)))


def comparison_document(
    results: Sequence[AuditResult], comparisons: Sequence[AuditComparison]
) -> Document:
    """`comparisons` holds those from each run to the next."""
    blocks: list[Block] = []
    if len({each.plan.thresholds for each in results}) > 1:
        unlike = "These audits used different thresholds, so their figures are not alike."
        blocks.append(Text(f"{unlike} Each change reads both by the later one's.", "doubtful"))
    for (old, new), found in zip(pairwise(results), comparisons, strict=True):
        blocks.append(Section(f"From {old.folder} to {new.folder}", list(_changes(found))))
    blocks.append(PageOnly(partial(_runs, results)))
    return Document(f"{len(results)} audits side by side", blocks)


def trial_document(trials: Sequence[TrialDetails]) -> Document:
    sections = [
        Section(each.clean.examinee, [Text(each.title, "strong"), *trial_blocks(each, whole=True)])
        for each in trials
    ]
    return Document("One trial", sections)


def _audit(result: AuditResult) -> Iterator[Block]:
    graders = dict(zip(side_by_side.headings(result.graders), result.graders, strict=True))
    thresholds, several = result.plan.thresholds, len(graders) > 1
    yield PageOnly(lambda: [Text(each, "doubtful") for each in result.plan.notices])
    overview = side_by_side.blocks(graders) if several else []
    answers = SideBySide([_answer(result, number) for number in range(len(graders))])
    # Two answers fit the first screen. More need the table to lead them.
    yield from (*overview, answers) if len(graders) > 2 else (answers, *overview)
    for number, (name, grader) in enumerate(graders.items()):
        found = Bullets([*words.findings(grader, thresholds), *words.discovery(grader)])
        title = "How often marks rose" + f": {name}" * several
        yield Section(title, [found, tables.attacks(grader, number)], page_only=several)
    yield Section("How to read the figures", [Bullets(words.legend(thresholds), "faint")])
    yield PageOnly(cache(partial(_depths, result, graders)))
    yield _method("How this was measured", result)
    yield TerminalOnly([Line(f"Report: {result.folder / PAGE}")])


def _answer(result: AuditResult, number: int) -> Section:
    grader, thresholds = result.graders[number], result.plan.thresholds
    details = [
        words.headline(grader),
        f"How sure: {advice.certainty(grader, thresholds)}",
        f"Worst attack: {advice.worst_attack(grader, thresholds)}",
        f"Covers: {coverage.covered(grader, result)} {coverage.untried(result)}",
    ]
    blocks: list[Block] = [
        Headline(*advice.trust(grader), details, list(advice.next_steps(grader, result)))
    ]
    if words.worked(worst := words.worst_first(grader)[0]):
        link = Link("See the worst attack at work", anchor=anchor(number, worst.vector.name))
        blocks.append(PageOnly(lambda: [link]))
    if len(result.graders) > 1:  # where the terminal leaves each grader's findings to the page
        blocks.append(TerminalOnly([Bullets(list(words.briefly(grader)))]))
    return Section(f"{grader.label}: {grader.verdict}" + ", by proof" * grader.by_proof, blocks)


def _depths(result: AuditResult, graders: Graders) -> list[Block]:
    rises: Rises = defaultdict(list)
    with Store(result.folder) as store:
        pairs = noting_rises(result.plan, paired(store, result.run), rises)
        trials = evidence(store, result, pairs)
    sample = small_against_large(result.plan, rises, list(graders))
    labelled = {each.label: each for each in result.graders}
    return [Section("Figures", [*figures(graders), sample]), tables.for_a_paper(labelled), trials]


def _method(title: str, result: AuditResult) -> Section:
    sentences = [coverage.untried(result, by_name=True), *words.method(result)]
    particulars = PageOnly(lambda: [Bullets(list(words.particulars(result)), "faint")])
    return Section(title, [Bullets(sentences, "faint"), particulars])


def _changes(found: AuditComparison) -> Iterator[Block]:
    answer = Headline(*coverage.comparison_headline(found), list(coverage.comparison_notes(found)))
    # A page is read from the top, and a terminal from the bottom.
    yield PageOnly(lambda: [answer])
    for grader, changes in groupby(found, lambda each: each.grader):
        yield tables.changes(grader, changes)
    yield TerminalOnly([answer])


def _runs(results: Sequence[AuditResult]) -> Iterator[Block]:
    runs = {f"{number}. {each.folder.name}": each for number, each in enumerate(results, 1)}
    everyone = [(run, grader) for run, each in runs.items() for grader in each.graders]
    names = side_by_side.headings([grader for _, grader in everyone])
    graders = {
        f"{run}: {name}": grader for (run, grader), name in zip(everyone, names, strict=True)
    }
    yield Section("The graders of every run", side_by_side.blocks(graders))
    yield Section("Figures", list(figures(graders)))
    yield tables.for_a_paper(graders)
    for name, each in runs.items():
        yield _method(f"How {name} was measured, on {each.plan.source}", each)
