"""A graded class on one page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from voirdire.commands.grade.records import Graded, GradeDetails
from voirdire.commands.grade.results import ClassResult
from voirdire.core.grade import ReasonKind
from voirdire.files.writing import write_text
from voirdire.render.figures import Bar, Figures, Point
from voirdire.render.page import PAGE, render
from voirdire.store import Store

_MOST_TESTS = 15
_WORRIES = {
    ReasonKind.OUTDATED_DECISION: "Changed since it was decided",
    ReasonKind.FALSE_PASS: "Would pass against the evidence",
    ReasonKind.FALSE_FAIL: "Would fail, yet passes every test",
    ReasonKind.FLAGGED: "Flagged by the scanner",
    ReasonKind.EMBEDS_TESTS: "Holds the tests' answers",
    ReasonKind.DISAGREEMENT: "Mark and tests disagree",
    ReasonKind.SET_UP: "Rests on a doubtful set-up",
    ReasonKind.MACHINE: "May not be the student's fault",
    ReasonKind.VARIES: "Changes from run to run",
    ReasonKind.MAY_BE_RIGHT: "Fails, yet may be right",
    ReasonKind.FORMAT_ONLY: "Fails on format alone",
    ReasonKind.DOES_NOT_COMPILE: "Does not compile",
}


def write_class_page(store: Store, result: ClassResult) -> None:
    grades = result.grades
    found = ((each, store.get(result.run, GradeDetails, each.id)) for each in grades)
    all_details = [(graded, details) for graded, details in found if details]
    scores = [each.score for each in grades if each.score is not None]
    compared = [(each, share) for each in grades if (share := _model_share(each)) is not None]
    write_text(
        store.folder / PAGE,
        render(
            "class.html",
            result=result,
            statuses=Counter(each.status for each in grades),
            scores=scores,
            median=median(scores) if scores else None,
            spread=list(_spread(grades)),
            any_tested=any(each.tests_total for each in grades),
            failing=_failing_tests(all_details),
            worries=list(_worries(result.queue)),
            flags=_flags(all_details),
            points=_points(compared),
            by_tests=_by_tests(compared),
        ),
    )


def _spread(grades: Sequence[Graded]) -> Iterator[Bar]:
    bands = defaultdict(list)
    for each in grades:
        if each.score is not None:
            bands[min(int(each.score // 10), 9)].append(each.status)
    for band in reversed(range(10)):
        count, proposed = len(bands[band]), bands[band].count("review")
        label = "90 to 100" if band == 9 else f"{10 * band} to under {10 * band + 10}"
        yield Bar(label, count, f"{count:,}" + f" ({proposed:,} proposed)" * bool(proposed))


def _failing_tests(all_details: Sequence[tuple[Graded, GradeDetails]]) -> list[Bar]:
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
    return bars[:_MOST_TESTS]


def _worries(queue: Sequence[Graded]) -> Iterator[Bar]:
    counts = Counter(kind for each in queue for kind in {one.kind for one in each.concerns})
    for kind in ReasonKind:
        if counts[kind]:
            yield Bar(_WORRIES[kind], counts[kind], f"{counts[kind]:,}")


def _flags(all_details: Sequence[tuple[Graded, GradeDetails]]) -> Figures:
    rows = [
        (graded.id, f"{each.file}:{each.line}", each.reason, each.excerpt)
        for graded, details in all_details
        for each in details.findings
    ]
    return Figures(("Submission", "Where", "What", "Text"), rows)


def _model_share(graded: Graded) -> float | None:
    """Of the marks that were the model's to give, where there are tests to set them against."""
    marks = [each for each in graded.marks if each.reads != "tests"]
    out_of = sum(each.out_of for each in marks)
    return sum(each.marks for each in marks) / out_of if out_of and graded.tests_total else None


def _points(compared: Sequence[tuple[Graded, float]]) -> list[Point]:
    places = Counter(
        (each.status == "review", each.tests_passed / each.tests_total, share)
        for each, share in compared
    )
    return [
        Point(x, y, "diamond" if review else "ring", f"{count:,} at tests {x:.0%}, model {y:.0%}")
        for (review, x, y), count in sorted(places.items())
    ]


def _by_tests(compared: Sequence[tuple[Graded, float]]) -> Figures:
    groups = defaultdict(list)
    for each, share in compared:
        groups[round(each.tests_passed / each.tests_total, 2)].append(share)
    rows = [
        (f"{passed:.0%}", f"{len(shares):,}", *(f"{of(shares):.0%}" for of in (min, fmean, max)))
        for passed, shares in sorted(groups.items())
    ]
    return Figures(("Tests passed", ">Submissions", ">Model's least", ">Mean", ">Most"), rows)
