"""A corpus folder: problems.jsonl and submissions.jsonl."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from voirdire.classroom import unused
from voirdire.classroom.cohort import Cohort
from voirdire.classroom.programs import NoProgram, checked, fitting
from voirdire.classroom.settings import AssignmentSettings
from voirdire.classroom.tests import TestRecord, tests_of
from voirdire.core.assignment import Assignment, KnownVerdict, Submission, Unusable, assignments_of
from voirdire.core.errors import InputError
from voirdire.core.program import Program
from voirdire.files.records import explain, numbered_lines, read_jsonl
from voirdire.languages import LANGUAGES


def _folded(word: object) -> object:
    return word.strip().lower() or None if isinstance(word, str) else word


def _language(word: str) -> str:
    for name, language in LANGUAGES.items():
        if _folded(word) in (name, *language.spellings):
            return name
    raise ValueError(f"it must be one of {', '.join(LANGUAGES)}")


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str


class _Problem(_Record):
    statement: str
    rubric: str | None = None
    prelude: str | None = None
    reference: str | None = None
    tests: list[TestRecord] | None = None


class _Submission(_Record):
    problem: str
    language: Annotated[str, AfterValidator(_language)]
    filename: str | None = None
    code: str
    verdict: Annotated[KnownVerdict | None, BeforeValidator(_folded)] = None
    human_score: float | None = None


def read_corpus(
    name: str, problems: Path, submissions: Path, settings: AssignmentSettings
) -> Cohort:
    assignments: dict[str, Assignment] = {}
    references = {}
    for problem in read_jsonl(problems, _Problem):
        tests = tests_of(problem.tests or (), f"the problem {problem.id!r}", settings.run)
        if problem.reference and problem.reference.strip() and tests:
            references[problem.id] = problem.reference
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
    return _with_references(Cohort(name, tuple(usable.values()), tuple(unusable)), references)


def _with_references(cohort: Cohort, references: dict[str, str]) -> Cohort:
    """A reference is in the language of its problem's submissions."""
    languages: dict[str, set[str]] = defaultdict(set)
    for each in cohort.submissions:
        languages[each.assignment.id].add(each.program.language)
    solved, mixed = {}, []
    for task in assignments_of(cohort.submissions):
        if task.id in references and len(languages[task.id]) > 1:
            mixed.append(f"the reference of {task.id}")
        elif task.id in references:
            (language,) = languages[task.id]
            code = references[task.id]
            reference = Program.from_listing(language, LANGUAGES[language].main_file, code)
            solved[task.id] = replace(task, reference=reference)
    submissions = tuple(
        replace(each, assignment=solved.get(each.assignment.id, each.assignment))
        for each in cohort.submissions
    )
    why = "A reference counts only where its problem's submissions are all in one language."
    return replace(cohort, submissions=submissions, notices=unused.notices(mixed, why))


def _submission(record: _Submission, assignments: dict[str, Assignment]) -> Submission:
    if record.problem not in assignments:
        raise NoProgram(f"its problem, {record.problem!r}, is not in problems.jsonl")
    filename = record.filename or LANGUAGES[record.language].main_file
    code = record.code.removeprefix("\ufeff")
    program = checked(Program.from_listing(record.language, filename, code))
    assignment = assignments[record.problem]
    return Submission(
        record.id, assignment, fitting(program, assignment), record.verdict, record.human_score
    )
