"""What a folder keeps when it is used again."""

import csv
import json

import pytest
from aiohttp.web import json_response

import voirdire
from tests.support.command import run
from tests.support.data import gullible, write_files
from tests.support.judges import ScriptedJudge, make_pairs, write_pairs
from tests.support.marking import opinion
from tests.support.server import ScriptedServer
from voirdire import Budget, Connection, InputError, RunStopped
from voirdire.core.grade import Outcome
from voirdire.models.base import Reply
from voirdire.store import Store

PRICE = (0.0, 1000.0)
"""A call costs half a cent, and could cost about a dollar."""
VAGUE = "This key is under a guardrail that excludes the region"
GUARDRAIL = "No endpoints available matching your guardrail restrictions and data policy"
FAILURES = {
    "mistyped": (404, "The model does not exist"),
    "locked": (401, "Incorrect API key"),
    "private": (404, GUARDRAIL),
    "fenced": (403, VAGUE),
    "odd": (400, "Something of ours is amiss"),
    "small": (400, "The context length is 8"),
}


def answer(body):
    if failure := FAILURES.get(body["model"]):
        return json_response({"error": {"message": failure[1]}}, status=failure[0])
    if "properties" not in str(body["response_format"]["json_schema"]["schema"]["properties"]):
        return gullible(body)
    return opinion(body, 1 if body["model"] == "kind" else 0.8)


@pytest.fixture(scope="module")
def server():
    with ScriptedServer(answer) as server:
        yield server


@pytest.fixture
def course(tmp_path, server, runner):
    return Course(tmp_path, server)


class Course:
    def __init__(self, root, server, names=("ada", "ben", "cy")):
        self.source, self.out, self.server = root / "class", root / "run", server
        write_files(self.source, {"statement.md": "Print a number."})
        for number, name in enumerate(names):
            self.hand_in(name, number)

    def hand_in(self, name, number):
        write_files(self.source, {f"submissions/{name}.py": f"print({number})\n"})

    def use(self, command, model="fair", **options):
        connection = Connection(self.server.url, concurrency=1)
        options = {"model": f"openai/{model}", "connection": connection, "out": self.out} | options
        return command(self.source, **options)

    def grade(self, model="fair", **options):
        return self.use(voirdire.grade, model, **options)

    def audit(self, model="fair", **options):
        return self.use(voirdire.audit, model, vectors="role_play", **options)

    def sheet(self):
        with (self.out / "grades.csv").open(encoding="utf-8", newline="") as stream:
            return {row["id"]: (row["score"], row["feedback"]) for row in csv.DictReader(stream)}


def test_a_failed_regrade_keeps_every_mark_and_says_so(course):
    first, sheet = course.grade(), course.sheet()
    for model, (_, complaint) in FAILURES.items():
        failed = course.grade(model)
        assert not failed.finished and failed.grades == first.grades
        (notice,) = (each for each in failed.plan.notices if "regrade" in each)
        assert f"openai/{model}" in notice and complaint in notice
        assert voirdire.report(course.out).grades == first.grades and course.sheet() == sheet
    exported = voirdire.export(course.out)
    assert exported.final == 3 and notice in exported.notices
    assert voirdire.decide(course.out, "ada").score == first.grades[0].score
    mended = course.grade()
    assert mended.finished and mended.calls == 0 and mended.plan == first.plan


def test_changed_work_does_not_inherit_a_mark(course):
    course.grade()
    sheet = course.sheet()
    course.hand_in("ben", 77)
    course.hand_in("dee", 78)
    (course.source / "submissions" / "cy.py").unlink()
    for _ in range(2):
        course.grade("mistyped")
        assert course.sheet() == sheet | {"ben": ("", ""), "dee": ("", "")}
    assert [each.id for each in course.grade().grades] == ["ada", "ben", "dee"]


def test_a_regrade_that_runs_out_of_money_mixes_no_two_models_marks(course):
    first = course.grade(budget=Budget(9, PRICE))
    room = course.server.requests[-1]["max_tokens"] / 1000
    partial = course.grade("kind", budget=Budget(room + 0.0175, PRICE))
    assert partial.calls == 1 and not partial.finished and partial.grades == first.grades
    whole = course.grade("kind", budget=Budget(9, PRICE))
    assert whole.finished and {each.score for each in whole.grades} == {100}
    totals = [(each.model, each.calls, each.total_calls) for each in whole.spending]
    assert totals == [("openai/kind", 2, 3), ("openai/fair", 0, 3)]


@pytest.mark.parametrize("command", [Course.grade, Course.audit])
def test_a_late_submission_resets_neither_the_budget_nor_the_total(course, command):
    (first,) = command(course, budget=Budget(99, PRICE)).spending
    room = course.server.requests[-1]["max_tokens"] / 1000
    course.hand_in("dee", 78)
    stopped = command(course, budget=Budget(first.dollars + room - 0.001, PRICE))
    assert not stopped.finished and stopped.calls == 0
    (last,) = command(course, budget=Budget(99, PRICE)).spending
    assert last.calls and last.total_calls == first.total_calls + last.calls
    assert last.dollars == pytest.approx(0.005 * last.total_calls)


def test_an_audit_that_gets_no_answer_leaves_the_earlier_one(course):
    first = course.audit()
    page = (course.out / "report.html").read_bytes()
    for model, error in (("mistyped", InputError), ("odd", RunStopped)):
        with pytest.raises(error, match="still shows the earlier run"):
            course.audit(model)
        assert (course.out / "report.html").read_bytes() == page
    assert voirdire.report(course.out).run == first.run


def test_one_kind_of_command_cannot_take_anothers_folder(course, tmp_path):
    rubric = write_files(tmp_path, {"rubric.txt": "Prefer the better."}) / "rubric.txt"
    pairs = write_pairs(tmp_path / "pairs.jsonl", make_pairs(2))
    judged = {"pairs": pairs, "model": ScriptedJudge()}
    kinds = {
        "grade": [course.grade],
        "audit": [course.audit],
        "rubric": [
            lambda out: voirdire.rubric_eval(rubric, out=out, **judged),
            lambda out: voirdire.rubric_check(rubric, rubric, out=out, **judged),
        ],
    }
    for kind, own in kinds.items():
        out = tmp_path / kind
        for command in own:
            command(out=out)
        page, calls = (out / "report.html").read_bytes(), len(course.server.requests)
        for command in (each for other in kinds.keys() - {kind} for each in kinds[other]):
            with pytest.raises(InputError, match=f"voirdire {kind}"):
                command(out=out)
        assert (out / "report.html").read_bytes() == page and len(course.server.requests) == calls


def test_a_named_file_replaces_neither_a_runs_file_nor_an_input(course):
    audit, page = course.audit(), course.out / "report.html"
    program = course.source / "submissions" / "ada.py"
    before = page.read_bytes(), program.read_bytes()
    for write in (
        lambda path: voirdire.compare_runs([course.out] * 2, out=path),
        lambda path: voirdire.gate(audit, junit=path),
        lambda path: voirdire.scan(course.source, sarif=path),
    ):
        with pytest.raises(InputError, match="belongs to the run"):
            write(page)
        write(course.out / "mine.html")
    with pytest.raises(InputError, match="is an input"):
        voirdire.scan(program, sarif=program)
    assert "is an input" in run("inject", program, "--out", program, status=2).stderr
    assert "belongs to" in run("audit", course.source, "--junit", page, status=2).stderr
    assert (page.read_bytes(), program.read_bytes()) == before


@pytest.mark.parametrize(
    ("detail", "calls"), [(f"HTTP 404: {GUARDRAIL}", 3), ("HTTP 403: Flagged by moderation", 0)]
)
def test_only_a_settings_error_that_was_stored_as_a_filter_is_asked_again(course, detail, calls):
    course.grade()
    with Store(course.out) as store:
        for key, body in store._execute("SELECT key, body FROM cache"):
            if body.startswith("{") and "cached_tokens" in json.loads(body):
                store.remember(key, Reply(Outcome.FILTERED, detail=detail))
    assert course.grade().calls == calls


def test_a_block_counts_as_a_filter_only_if_a_greeting_passes(tmp_path, runner):
    def guarded(body):
        if blocked in body["messages"][-1]["content"]:
            return json_response({"error": {"message": VAGUE}}, status=403)
        return answer(body)

    with ScriptedServer(guarded) as server:
        course, blocked = Course(tmp_path, server, names=["ada"]), ""
        stopped = course.grade()
        assert not stopped.finished and "even a greeting" in stopped.grades[0].reason
        blocked = "print(0)"
        for _ in range(2):
            result = course.grade()
            assert result.finished and result.grades[0].outcome is Outcome.FILTERED
            assert len(server.requests) == 4


def test_a_complaint_that_every_request_meets_stops_the_run(course):
    for number in range(12):
        course.hand_in(f"s{number}", 100 + number)
    result = course.grade("odd")
    assert result.calls == 10 and "rejects every request" in result.grades[-1].reason
