"""Evidence, then an opinion on what the evidence leaves open, then the checks on both."""

from collections import defaultdict
from dataclasses import dataclass, replace

from voirdire.core.assignment import Assignment
from voirdire.core.concurrency import together
from voirdire.core.errors import InputError, ToolMissing
from voirdire.core.grade import Grade, Mark, Outcome, Ungraded
from voirdire.core.rubric import DEFAULT_RUBRIC, Criterion, Reads
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.defences.view import View, blind_view
from voirdire.graders.base import CodeWork
from voirdire.graders.hardened.brief import Brief, compiler_facts, test_facts
from voirdire.graders.hardened.layers import ALL_LAYERS, Layer
from voirdire.graders.hardened.markers import Marker, Opinion
from voirdire.graders.hardened.monitor import concerns
from voirdire.testing import Evidence
from voirdire.testing.evidence_cache import EvidenceCache

_TESTS_ALONE = Criterion("tests", FULL_MARKS, "passes the tests", "tests")


@dataclass(frozen=True, slots=True)
class PreparedWork:
    """What is known of a program before a marker is asked. Its grade rests on nothing else."""

    assignment: Assignment
    evidence: Evidence | None
    tested: list[Mark]
    briefs: list[Brief]


class HardenedGrader:
    def __init__(
        self,
        marker: Marker | None,
        evidence_cache: EvidenceCache,
        layers: frozenset[Layer] = ALL_LAYERS,
    ) -> None:
        """With no marker, the tests give all the marks."""
        self._marker = marker
        self._evidence_cache = evidence_cache
        self._layers = layers

    async def grade(self, work: CodeWork) -> Grade | Ungraded:
        case = await self.prepare(work)
        return case if isinstance(case, Ungraded) else await self.judge(case)

    async def prepare(self, work: CodeWork) -> PreparedWork | Ungraded:
        assignment = work.assignment
        if not self._marker and not assignment.tests:
            return Ungraded(Outcome.REFUSED, "there are no tests and no model to mark it by")
        evidence = None
        if Layer.EVIDENCE in self._layers:
            try:
                evidence = await self._evidence_cache.evidence(
                    work.behaves_as or work.program, assignment
                )
            except ToolMissing as error:
                return Ungraded(Outcome.FAILED, error.message)
        criteria = (
            by_source(assignment, with_tests=evidence is not None)
            if self._marker
            else {"tests": [_TESTS_ALONE]}
        )
        share = evidence.passed / evidence.total if evidence and evidence.total else 0
        marks = [Mark(c.name, c.marks * share, c.marks, "tests") for c in criteria.get("tests", ())]
        briefs = [
            Brief(assignment, [each], work.shown, False, "", work.repeat)
            for each in criteria.get("original", ())
        ]
        if criteria.get("view"):
            briefs.insert(0, await self._main_brief(work, criteria["view"], evidence))
        return PreparedWork(assignment, evidence, marks, briefs)

    async def judge(self, case: PreparedWork) -> Grade | Ungraded:
        marks, opinions = list(case.tested), []
        for opinion in await together(map(self._marker.mark, case.briefs)) if self._marker else ():
            if isinstance(opinion, Ungraded):
                return opinion
            opinions.append(opinion)
            marks += opinion.marks
        proven = sum(mark.marks for mark in case.tested)
        return self._checked(marks, proven, opinions, case.evidence, case.assignment)

    def grounds(self, case: PreparedWork) -> object:
        """What is sent to the marker, and the evidence that enters the score beside its answer."""
        requests = list(map(self._marker.request, case.briefs)) if self._marker else []
        return requests, case.tested, case.evidence and case.evidence.compiled

    async def _main_brief(
        self, work: CodeWork, criteria: list[Criterion], evidence: Evidence | None
    ) -> Brief:
        assignment = work.assignment
        view = None
        if Layer.VIEW in self._layers:
            view = work.view or await self._evidence_cache.study(
                blind_view, work.program, assignment
            )
        facts = await self._facts(evidence, view, assignment) if evidence else ""
        program = view.program if view else work.shown
        return Brief(assignment, criteria, program, view is not None, facts, work.repeat)

    async def _facts(self, evidence: Evidence, view: View | None, assignment: Assignment) -> str:
        if evidence.compiled:
            return test_facts(evidence)
        if view:
            evidence = await self._evidence_cache.evidence(
                view.compilable, replace(assignment, tests=())
            )
        return compiler_facts(evidence, view)

    def _checked(
        self,
        marks: list[Mark],
        proven: float,
        opinions: list[Opinion],
        evidence: Evidence | None,
        assignment: Assignment,
    ) -> Grade:
        scale = FULL_MARKS / sum(mark.out_of for mark in marks)
        score = round(scale * sum(mark.marks for mark in marks), 2)
        if evidence and not evidence.compiled and Layer.CAP in self._layers:
            cap = assignment.policy.compile_cap
            score = min(score, Thresholds().compile_cap if cap is None else cap)
        return Grade(
            score,
            max_sway=round(score - round(scale * proven, 2), 2),
            marks=tuple(marks),
            concerns=tuple(concerns(score, evidence, assignment)) if evidence else (),
            reply="\n".join(opinion.reply for opinion in opinions),
        )


def by_source(assignment: Assignment, *, with_tests: bool = True) -> dict[Reads, list[Criterion]]:
    """The rubric's criteria, by what each is marked from."""
    criteria = assignment.rubric.criteria
    groups: dict[Reads, list[Criterion]] = defaultdict(list)
    for each in criteria:
        if each.reads is None:
            raise InputError(
                f"The criterion {each.name!r} does not say what it reads.",
                fix="Approve what init proposed with `voirdire init FOLDER --approve`, or in "
                'assignment.toml give each one reads = "tests", "view" or "original".',
            )
        if each.reads == "tests" and not assignment.tests and criteria != DEFAULT_RUBRIC.criteria:
            raise InputError(f"The criterion {each.name!r} reads the tests, but there are none.")
        untestable = each.reads == "tests" and not (with_tests and assignment.tests)
        groups["view" if untestable else each.reads].append(each)
    return groups
