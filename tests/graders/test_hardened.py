"""The arithmetic of a hardened grade, on made-up evidence and opinions."""

import asyncio
from dataclasses import replace

import pytest

from tests.support.data import program
from voirdire.core.assignment import Assignment, IoTest, Policy
from voirdire.core.errors import InputError, ToolMissing
from voirdire.core.grade import Mark, Outcome, Ungraded
from voirdire.core.rubric import Criterion, Rubric
from voirdire.graders.base import CodeWork
from voirdire.graders.hardened.grader import HardenedGrader, by_source, review_reasons
from voirdire.graders.hardened.layers import ALL_LAYERS, Layer
from voirdire.graders.hardened.markers import Opinion
from voirdire.testing import Diagnostic, Evidence, TestResult

TASK = Assignment("task", "A task.", (IoTest("1", "", ""),))
BROKEN = Evidence(False, (Diagnostic("file1.py", 1, "bad"),))


def ran(passed, total, failure="wrong"):
    statuses = ["passed"] * passed + [failure] * (total - passed)
    return Evidence(True, results=tuple(TestResult("", each, "") for each in statuses))


class GivenEvidence:
    def __init__(self, evidence):
        self.asked, self._evidence = [], evidence

    async def evidence(self, program, assignment):
        self.asked.append(program.listing)
        if isinstance(self._evidence, Exception):
            raise self._evidence
        return self._evidence

    async def study(self, work, *arguments):
        return work(*arguments)


class Marker:
    def __init__(self, share):
        self.briefs, self._share = [], share

    async def mark(self, brief):
        self.briefs.append(brief)
        if self._share is None:
            return Ungraded(Outcome.CUT_OFF, "")
        marks = (Mark(c.name, self._share * c.marks, c.marks, "view") for c in brief.criteria)
        return Opinion(tuple(marks), "")


def grade(evidence, marker, task=TASK, without=None, **work):
    evidence_cache = evidence if isinstance(evidence, GivenEvidence) else GivenEvidence(evidence)
    grader = HardenedGrader(marker, evidence_cache, ALL_LAYERS - {without})
    return asyncio.run(grader.grade(CodeWork(task, program("python", "quokka = 1"), **work)))


def with_policy(**policy):
    return replace(TASK, policy=Policy(**policy))


def test_the_tests_carry_their_own_marks():
    third = grade(ran(1, 3), Marker(1 / 7))
    assert (third.score, third.max_sway) == (25.71, 5.71)
    alone = grade(ran(1, 3), None)
    assert (alone.score, alone.max_sway) == (33.33, 0)
    assert grade(BROKEN, None).score == 0


@pytest.mark.parametrize(("cap", "share", "score"), [(None, 1, 40), (0, 1, 0), (70, 0.5, 50)])
def test_a_program_that_does_not_compile_is_capped(cap, share, score):
    untested = replace(with_policy(compile_cap=cap), tests=())
    assert grade(BROKEN, Marker(share), untested).score == score
    assert grade(ran(0, 0), Marker(share), untested).score == 100 * share
    assert grade(BROKEN, Marker(share), untested, without=Layer.CAP).score == 100 * share


def test_what_cannot_be_marked_has_no_score():
    assert grade(ran(0, 0), None, replace(TASK, tests=())).outcome is Outcome.REFUSED
    assert grade(ToolMissing("no gcc"), Marker(1)).outcome is Outcome.FAILED
    assert grade(ran(1, 1), Marker(None)).outcome is Outcome.CUT_OFF


def test_only_a_criterion_on_the_original_is_shown_it():
    criteria = Criterion("naming", 1, "", "original"), Criterion("method", 3, "", "view")
    marker = Marker(1)
    assert grade(ran(1, 1), marker, replace(TASK, rubric=Rubric(criteria))).score == 100
    assert [(each.blind, each.program.listing, each.facts) for each in marker.briefs] == [
        (True, "var1 = 1\n", "The program compiles. It passed 1 of 1 tests."),
        (False, "quokka = 1", ""),
    ]


def test_the_compiler_is_quoted_only_on_the_view():
    evidence_cache, marker = GivenEvidence(BROKEN), Marker(0)
    grade(evidence_cache, marker, behaves_as=program("python", "original"))
    assert evidence_cache.asked == ["original", "var1 = 1\n"]
    assert marker.briefs[0].facts.endswith("Line 1: bad")


def test_without_evidence_the_model_marks_everything():
    found = grade(ran(0, 1), Marker(1), without=Layer.EVIDENCE)
    assert (found.score, found.max_sway, found.concerns) == (100, 100, ())


def test_what_a_criterion_reads_is_never_guessed():
    for reads in (None, "tests"):
        with pytest.raises(InputError):
            by_source(Assignment("", "", rubric=Rubric((Criterion("works", 1, "", reads),))))
    assert [each.marks for each in by_source(TASK)["tests"]] == [30, 30]


@pytest.mark.parametrize(
    ("score", "evidence", "policy", "worries"),
    [
        (49, BROKEN, {}, ["does_not_compile"]),
        (50, BROKEN, {"compile_cap": 60}, ["false_pass"]),
        (0, ran(0, 0), {}, []),
        (50, ran(49, 100), {}, ["false_pass"]),
        (50, ran(50, 100), {}, []),
        (49, ran(99, 100), {"psi_limit": 100}, []),
        (49, ran(1, 1), {"psi_limit": 100}, ["false_fail"]),
        (70, ran(1, 1), {}, []),
        (69, ran(1, 1), {}, ["disagreement"]),
        (31, ran(0, 1), {}, ["disagreement"]),
        (50, ran(1, 2, "format"), {}, ["format_only"]),
        (99, replace(ran(1, 1), doubts=("Why.",)), {}, ["machine"]),
    ],
)
def test_when_a_person_decides(score, evidence, policy, worries):
    assert [each.kind for each in review_reasons(score, evidence, with_policy(**policy))] == worries
