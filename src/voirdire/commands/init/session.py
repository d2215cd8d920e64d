"""Checking an assignment folder, and drafting what it lacks."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from voirdire.classroom.loading import load_any, named_entries
from voirdire.classroom.materials import read_assignment
from voirdire.classroom.settings import SETTINGS_FILE, read_settings
from voirdire.commands.init import drafts
from voirdire.commands.init.checking import InitResult, check_reference, check_starter
from voirdire.commands.init.inputs import ask_for_inputs
from voirdire.commands.init.outputs import complete
from voirdire.commands.init.rubric import propose_reads
from voirdire.commands.init.scaffold import NO_STATEMENT
from voirdire.core.assignment import Assignment, SingleTest
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import InputError
from voirdire.core.progress import Progress
from voirdire.languages import LANGUAGES
from voirdire.models.base import Model
from voirdire.run import open_run
from voirdire.store import Store
from voirdire.testing import Runner


def look_over(
    folder: Path, model: Model | None, notes: list[str], progress: Progress
) -> InitResult:
    cohort = load_any(folder)
    entries = named_entries(folder)
    settings = read_settings(entries.get(SETTINGS_FILE))
    assignment, _ = read_assignment(cohort.name, entries, settings)
    with Runner() as runner:
        faults, found = check_reference(assignment, runner)
        too_easy = check_starter(assignment, runner)
        if model and not faults:
            found += _draft_tests(folder, assignment, model, runner, progress)
    drafted = len(drafts.drafted_tests(folder))
    has_tests = bool(assignment.tests or drafted)
    open_criteria = [each for each in assignment.rubric.criteria if each.reads is None]
    reads = drafts.save_reads(
        folder, {each.name: propose_reads(each, has_tests=has_tests) for each in open_criteria}
    )
    wanting = {
        too_easy: too_easy,
        f"Write the task in {folder / 'statement.md'}.": not _has_statement(assignment),
        "Nobody has handed in a program that can be read.": not cohort.submissions,
        f"Read the {drafted} drafted tests in {folder / drafts.DRAFT_TESTS}, and delete any "
        "that the task does not allow.": drafted,
        f"Check what each criterion reads, in {folder / drafts.DRAFT_READS}.": reads,
    }
    if not has_tests:
        found.append("There are no tests. With a reference solution, --model drafts some.")
    return InitResult(
        folder=folder,
        cohort=cohort,
        proposed=tuple(replace(each, reads=reads[each.name]) for each in open_criteria),
        drafted=drafted,
        faults=tuple(faults),
        to_do=tuple(step for step, is_needed in wanting.items() if is_needed),
        notes=(*notes, *cohort.notices, *found),
    )


def _has_statement(assignment: Assignment) -> bool:
    return assignment.statement not in ("", NO_STATEMENT)


def _draft_tests(
    folder: Path, assignment: Assignment, model: Model, runner: Runner, progress: Progress
) -> list[str]:
    """Returns notes."""
    if assignment.tests or drafts.drafted_tests(folder):
        return ["There are tests or drafts already, so the model was not asked for more."]
    if not (reference := assignment.reference) or not _has_statement(assignment):
        raise InputError(
            "Drafting tests needs the statement and a reference solution.",
            fix="Add --statement FILE and --reference PATH.",
        )
    if reason := runner.missing(reference.language):
        raise InputError(f"No tests can be drafted: {reason}")
    functions = LANGUAGES[reference.language].toolchain.signatures(reference)

    async def ask(store: Store) -> list[SingleTest]:
        async with open_run(store, [model], progress=progress) as run:
            return await ask_for_inputs(
                run.askers[0], assignment.statement, functions, reference.language
            )

    with TemporaryDirectory() as scratch, Store(Path(scratch), write=True) as store:
        blanks = run_to_end(ask(store))
    kept, dropped = complete(blanks, reference, assignment, runner)
    if kept:
        drafts.save_tests(folder, kept)
    sent = "the statement and the reference's function signatures" if functions else "the statement"
    return [
        f"{model.name} was sent only {sent}, and drafted {len(blanks)} inputs.",
        *(f"{count} dropped, since {why}." for why, count in Counter(dropped).items()),
    ]
