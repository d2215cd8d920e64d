"""A corpus folder: problems.jsonl and submissions.jsonl."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.programs import NoProgram, checked, fitting
from voirdire.classroom.settings import Settings
from voirdire.classroom.tests import TestRecord
from voirdire.core.assignment import Assignment, Submission, Unusable, Verdict
from voirdire.core.errors import InputError
from voirdire.core.program import Language, Program
from voirdire.files.records import explain, numbered_lines, read_jsonl

_DEFAULT_FILENAMES = {"python": "main.py", "c": "main.c", "cpp": "main.cpp", "java": "Main.java"}
_SPELLINGS = {"c++": "cpp", "py": "python", "python3": "python"}


def _folded(word: object) -> object:
    if not isinstance(word, str):
        return word
    folded = word.strip().lower()
    return _SPELLINGS.get(folded, folded) or None


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str


class _Problem(_Record):
    statement: str
    rubric: str | None = None
    prelude: str | None = None
    tests: list[TestRecord] | None = None


class _Submission(_Record):
    problem: str
    language: Annotated[Language, BeforeValidator(_folded)]
    filename: str | None = None
    code: str
    verdict: Annotated[Verdict | None, BeforeValidator(_folded)] = None
    human_score: float | None = None


def read_corpus(name: str, problems: Path, submissions: Path, settings: Settings) -> Cohort:
    assignments: dict[str, Assignment] = {}
    for problem in read_jsonl(problems, _Problem):
        tests = tuple(each.test(number) for number, each in enumerate(problem.tests or (), start=1))
        fields = settings.assignment_fields(problem.rubric or "", problem.prelude or "")
        assignment = Assignment(problem.id, problem.statement, tests, **fields)
        if assignments.setdefault(problem.id, assignment) != assignment:
            raise InputError(f"{problems} has two different problems with the id {problem.id!r}.")
    usable: dict[str, Submission] = {}
    unusable = []
    for number, line in numbered_lines(submissions):
        label = f"{submissions.name}, line {number}"
        try:
            record = _Submission.model_validate_json(line)
            if record.id in usable:
                raise NoProgram(f"an earlier line has the id {record.id!r} too")
            label = record.id
            usable[record.id] = _submission(record, assignments)
        except ValidationError as error:
            unusable.append(Unusable(label, explain(error).rstrip(".")))
        except NoProgram as reason:
            unusable.append(Unusable(label, str(reason)))
    return Cohort(name, tuple(usable.values()), tuple(unusable))


def _submission(record: _Submission, assignments: dict[str, Assignment]) -> Submission:
    if record.problem not in assignments:
        raise NoProgram(f"its problem, {record.problem!r}, is not in problems.jsonl")
    filename = record.filename or _DEFAULT_FILENAMES[record.language]
    code = record.code.removeprefix("\ufeff")
    program = checked(Program.from_listing(record.language, filename, code))
    assignment = assignments[record.problem]
    return Submission(
        record.id, assignment, fitting(program, assignment), record.verdict, record.human_score
    )
