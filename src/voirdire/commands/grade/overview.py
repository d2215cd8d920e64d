"""What the page shows of a graded class, below its headline."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from voirdire.commands.grade.records import Graded, GradeDetails
from voirdire.commands.grade.results import ClassResult
from voirdire.core.reasons import HEADINGS, ReasonKind
from voirdire.render.charts import Bar, Bars, Plane, Point
from voirdire.render.document import Block, Figure, Section, Table, Text
from voirdire.store import Store

_MOST_TESTS = 15
_LONGEST_OPEN_QUEUE = 20


type _Details = Sequence[tuple[Graded, GradeDetails]]


def overview(result: ClassResult) -> Iterator[Block]:
    with Store(result.folder) as store:
        found = [(each, store.get(result.run, GradeDetails, each.id)) for each in result.grades]
    all_details = [(graded, details) for graded, details in found if details]
    yield from _spread(result.grades, result.plan.pass_mark)
    yield Section("The tests that fail most", [_failing_tests(result.grades, all_details)])
    yield from _model_against_tests(result.grades)
    yield from _queue(result.queue)
    yield from _flags(all_details)


def _spread(grades: Sequence[Graded], pass_mark: float) -> Iterator[Section]:
    scored = [(each.score, each.status) for each in grades if each.score is not None]
    if not scored:
        return
    bars = []
    for band in reversed(range(10)):
        statuses = [status for score, status in scored if min(score // 10, 9) == band]
        count, proposed = len(statuses), statuses.count("review")
        label = "90 to 100" if band == 9 else f"{10 * band} to under {10 * band + 10}"
        bars.append(Bar(label, count, f"{count:,}" + f" ({proposed:,} proposed)" * bool(proposed)))
    scores = [score for score, _ in scored]
    summary = (
        f"The median is {median(scores):.1f}, and {sum(each >= pass_mark for each in scores):,} of "
        f"{len(scores):,} reach the pass mark of {pass_mark:g}. This counts proposed marks, and "
        "leaves out ungraded work."
    )
    yield Section("The spread of marks", [Text(summary), Figure(Bars(bars))])


def _failing_tests(grades: Sequence[Graded], all_details: _Details) -> Block:
    several = len({graded.problem for graded, _ in all_details}) > 1
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for graded, details in all_details:
        for test in details.evidence.results if details.evidence else ():
            endings[f"{graded.problem}: " * several + test.name][test.status] += 1
    bars = []
    for name, counts in sorted(endings.items(), key=lambda it: it[1]["passed"] - it[1].total()):
        ran = counts.total()
        del counts["passed"]
        if failed := counts.total():
            how = ", ".join(f"{n:,} {end.replace('_', ' ')}" for end, n in counts.most_common())
            bars.append(Bar(name, failed / ran, f"{failed:,} of {ran:,}: {how}"))
    if bars:
        note = "Of the programs that ran. Where nearly all fail, check the test and the statement."
        return Figure(Bars(bars[:_MOST_TESTS], 1), note)
    if any(each.tests_total for each in grades):
        return Text("No program that ran failed a test.")
    return Text("No test was run, so nothing here shows that any program works.")


def _model_against_tests(grades: Sequence[Graded]) -> Iterator[Section]:
    compared = [
        (each.status == "review", each.tests_passed / each.tests_total, share)
        for each in grades
        if (share := _model_share(each)) is not None
    ]
    if not compared:
        return
    points = [
        Point(x, y, "diamond" if review else "ring", f"{count:,} at tests {x:.0%}, model {y:.0%}")
        for (review, x, y), count in sorted(Counter(compared).items())
    ]
    figure = Figure(
        Plane(
            points, "Tests passed", "Marks given, of those that are the model's to give", whole=True
        ),
        "◆ awaits review and ○ is final; a point may stand for several submissions. At the top "
        "left the model praises work that fails, and at the bottom right it marks down work that "
        "passes.",
    )
    groups = defaultdict(list)
    for _, passed, share in compared:
        groups[round(passed, 2)].append(share)
    rows = [
        (f"{passed:.0%}", f"{len(shares):,}", *(f"{of(shares):.0%}" for of in (min, fmean, max)))
        for passed, shares in sorted(groups.items())
    ]
    table = Table(("Tests passed", ">Submissions", ">Model's least", ">Mean", ">Most"), rows)
    yield Section("The model against the evidence", [figure, table])


def _model_share(graded: Graded) -> float | None:
    """Of the marks that were the model's to give, where there are tests to set them against."""
    marks = [each for each in graded.marks if each.reads != "tests"]
    out_of = sum(each.out_of for each in marks)
    return sum(each.marks for each in marks) / out_of if out_of and graded.tests_total else None


def _queue(queue: Sequence[Graded]) -> Iterator[Section]:
    if not queue:
        return
    counts = Counter(kind for each in queue for kind in {one.kind for one in each.concerns})
    bars = [Bar(HEADINGS[kind], n, f"{n:,}") for kind in ReasonKind if (n := counts[kind])]
    rows = [
        (
            each.id,
            "ungraded" if each.score is None else f"{each.score:.1f}",
            " ".join(each.reasons),
        )
        for each in queue
    ]
    listed = Section(
        "The queue, most severe first",
        [Table(("Submission", ">Proposed", "Why"), rows, prose=True)],
        folded=len(queue) > _LONGEST_OPEN_QUEUE,
    )
    yield Section(
        "What needs a person", [Figure(Bars(bars, len(queue))), listed] if bars else [listed]
    )


def _flags(all_details: _Details) -> Iterator[Section]:
    if rows := [
        (graded.id, f"{each.file}:{each.line}", each.reason, each.excerpt)
        for graded, details in all_details
        for each in details.findings
    ]:
        note = "A flag says what a text does, not why it is there. It never lowers a mark."
        table = Table(("Submission", "Where", "What", "Text"), rows, prose=True)
        yield Section("Flags", [Text(note, "faint"), table])
