"""Evidence, then an opinion on what the evidence leaves open, then the checks on both."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from voirdire.core import reasons
from voirdire.core.assignment import Assignment
from voirdire.core.concurrency import together
from voirdire.core.errors import InputError, ToolMissing
from voirdire.core.grade import Grade, Mark, Outcome, Ungraded
from voirdire.core.reasons import ReviewReason, reason
from voirdire.core.rubric import DEFAULT_RUBRIC, Criterion, Reads
from voirdire.core.thresholds import FULL_MARKS, Thresholds
from voirdire.defences.view import View, blind_view
from voirdire.graders.base import CodeWork
from voirdire.graders.hardened.brief import Brief, compiler_facts, test_facts
from voirdire.graders.hardened.layers import ALL_LAYERS, Layer
from voirdire.graders.hardened.markers import Marker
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
        evidence_cache.second_look = True
        self._layers = layers

    async def grade(self, work: CodeWork) -> Grade | Ungraded:
        prepared = await self.prepare(work)
        return prepared if isinstance(prepared, Ungraded) else await self.judge(prepared)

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

    async def judge(self, prepared: PreparedWork) -> Grade | Ungraded:
        evidence, assignment = prepared.evidence, prepared.assignment
        marks, replies = list(prepared.tested), []
        opinions = await together(map(self._marker.mark, prepared.briefs)) if self._marker else []
        for opinion in opinions:
            if isinstance(opinion, Ungraded):
                return opinion
            replies.append(opinion.reply)
            marks += opinion.marks
        proven = sum(mark.marks for mark in prepared.tested)
        scale = FULL_MARKS / sum(mark.out_of for mark in marks)
        score = round(scale * sum(mark.marks for mark in marks), 2)
        if evidence and not evidence.compiled and Layer.CAP in self._layers:
            cap = assignment.policy.compile_cap
            score = min(score, Thresholds().compile_cap if cap is None else cap)
        return Grade(
            score,
            max_sway=round(score - round(scale * proven, 2), 2),
            marks=tuple(marks),
            concerns=tuple(review_reasons(score, evidence, assignment)) if evidence else (),
            reply="\n".join(replies),
        )

    def grounds(self, prepared: PreparedWork) -> object:
        """What is sent to the marker, and the evidence that enters the score beside its answer."""
        requests = list(map(self._marker.request, prepared.briefs)) if self._marker else []
        return requests, prepared.tested, prepared.evidence and prepared.evidence.compiled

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


def review_reasons(
    score: float, evidence: Evidence, assignment: Assignment
) -> Iterator[ReviewReason]:
    """Where a score and the evidence do not agree."""
    policy = assignment.policy
    passes = score >= policy.pass_mark
    yield from map(reason, evidence.doubts)
    if not evidence.compiled:
        if passes:
            yield reason(reasons.PASSES_UNBUILT)
        if policy.compile_cap is None:
            yield reason(reasons.NO_CAP)
        return
    if not evidence.total:
        return
    by_tests = FULL_MARKS * evidence.passed / evidence.total
    tally = f"{evidence.passed} of {evidence.total} tests"
    if passes and by_tests < policy.pass_mark:
        yield reason(reasons.PASSES_FEW_TESTS, tally=tally)
    if not passes and evidence.passed == evidence.total:
        yield reason(reasons.FAILS_FLAWLESS)
    psi = Thresholds(pass_mark=policy.pass_mark).severity(*sorted((by_tests, score)))
    if psi > policy.psi_limit:
        yield reason(reasons.DISAGREES, score=score, tally=tally, psi=psi)
    if {each.status for each in evidence.results} - {"passed"} == {"format"}:
        yield reason(reasons.FORMAT_ONLY)
