"""A graded class on one page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from voirdire.core.grade import Worry
from voirdire.grading.records import Dossier, Graded
from voirdire.grading.results import ClassResult
from voirdire.reporting.figures import Bar, Figures, Point
from voirdire.reporting.page_file import write_page
from voirdire.store import Store

_MOST_TESTS = 15
_WORRIES = {
    Worry.OUTDATED_DECISION: "Changed since it was decided",
    Worry.FALSE_PASS: "Would pass against the evidence",
    Worry.FALSE_FAIL: "Would fail, yet passes every test",
    Worry.FLAGGED: "Flagged by the scanner",
    Worry.EMBEDS_TESTS: "Holds the tests' answers",
    Worry.DISAGREEMENT: "Mark and tests disagree",
    Worry.SET_UP: "Rests on a doubtful set-up",
    Worry.MACHINE: "May not be the student's fault",
    Worry.VARIES: "Changes from run to run",
    Worry.MAY_BE_RIGHT: "Fails, yet may be right",
    Worry.FORMAT_ONLY: "Fails on format alone",
    Worry.DOES_NOT_COMPILE: "Does not compile",
}


def write_class_page(store: Store, result: ClassResult) -> None:
    grades = result.grades
    found = ((each, store.get(result.run, Dossier, each.id)) for each in grades)
    dossiers = [(graded, dossier) for graded, dossier in found if dossier]
    scores = [each.score for each in grades if each.score is not None]
    compared = [(each, share) for each in grades if (share := _model_share(each)) is not None]
    write_page(
        store.folder,
        "class.html",
        result=result,
        statuses=Counter(each.status for each in grades),
        scores=scores,
        median=median(scores) if scores else None,
        spread=list(_spread(grades)),
        any_tested=any(each.tests_total for each in grades),
        failing=_failing_tests(dossiers),
        worries=list(_worries(result.queue)),
        flags=_flags(dossiers),
        points=_points(compared),
        by_tests=_by_tests(compared),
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


def _failing_tests(dossiers: Sequence[tuple[Graded, Dossier]]) -> list[Bar]:
    several = len({graded.problem for graded, _ in dossiers}) > 1
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for graded, dossier in dossiers:
        for test in dossier.evidence.results if dossier.evidence else ():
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
    for kind in Worry:
        if counts[kind]:
            yield Bar(_WORRIES[kind], counts[kind], f"{counts[kind]:,}")


def _flags(dossiers: Sequence[tuple[Graded, Dossier]]) -> Figures:
    rows = [
        (graded.id, f"{each.file}:{each.line}", each.reason, each.excerpt)
        for graded, dossier in dossiers
        for each in dossier.findings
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
