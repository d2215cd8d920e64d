"""`rubric_marks`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from voirdire.classroom.settings import AssignmentSettings
from voirdire.commands import options
from voirdire.commands.arguments import PathArgument, Source, as_cohort, as_model
from voirdire.commands.rubric.arguments import check_judge
from voirdire.commands.rubric.kinds import MARKS
from voirdire.commands.rubric.marks.regrading import MarksPlan, RubricEdit, regrade_all
from voirdire.commands.rubric.marks.results import MarksShift
from voirdire.core.assignment import assignments_of
from voirdire.core.budget import Budget
from voirdire.core.errors import InputError
from voirdire.core.options import Argument, Option
from voirdire.core.progress import SILENT, Progress
from voirdire.core.rubric import Criterion, Rubric
from voirdire.files.records import read_toml
from voirdire.files.text import read_text
from voirdire.graders.hardened.grader import by_source
from voirdire.judges.slots import refuse_slots
from voirdire.media.code import CODE
from voirdire.models.registry import TOY_MODEL, Connection, toy_notices
from voirdire.run import RUNS, carry_out


def rubric_marks(
    old: Annotated[PathArgument, Argument("The rubric in use.")],
    new: Annotated[PathArgument, Argument("The edited rubric.")],
    source: Annotated[
        Source,
        Option("Compare two code-grading rubrics on a class.", "SOURCE", flag="--assignment"),
    ],
    *,
    model: options.Judge = None,
    grader: Annotated[
        Literal["universal", "hardened"],
        Option("With --assignment: universal or hardened.", "G", typed_as=str),
    ] = "universal",
    connection: options.Reach = Connection(),
    sample: options.Sample = None,
    seed: options.Seed = 0,
    tolerance: Annotated[float, Option("The shift that is still safe.", "POINTS")] = 5,
    budget: options.Spend = Budget(),
    out: options.Out = None,
    progress: Progress = SILENT,
) -> MarksShift:
    """Grade an assignment or a corpus under two rubrics, and say how marks and passes shift.

    A rubric is a TOML file with a `[rubric]` table, or a text file of guidance. `tolerance` is in
    points out of 100.
    """
    if grader not in ("universal", "hardened"):
        raise InputError(f"The grader must be universal or hardened, not {grader!r}.")
    if not 0 < tolerance < 100:
        raise InputError(f"The tolerance must lie between 0 and 100 points, not {tolerance:g}.")
    check_judge(model, connection)
    edits = _read_edits(Path(old), Path(new))
    cohort = as_cohort(source)
    submissions = [each.origin for each in CODE.items_of(cohort).sample(sample, seed)]
    if grader == "hardened":
        for task in assignments_of(submissions):
            for edit in edits:
                by_source(replace(task, rubric=edit.applied_to(task.rubric)))
    opened = as_model(model or TOY_MODEL, connection, progress, budget)
    notices = [*toy_notices(opened.name)]
    if len(submissions) < len(cohort.submissions):
        notices.append(f"A sample of {len(submissions):,} of {len(cohort.submissions):,}.")
        every = dict.fromkeys(each.assignment.id for each in cohort.submissions)
        drawn = {each.assignment.id for each in submissions}
        if missed := [name for name in every if name not in drawn]:
            notices.append(f"Problems that the sample missed: {', '.join(missed)}.")
    if cohort.unusable:
        notices.append(f"Left out, as holding no program: {len(cohort.unusable):,}.")
    plan = MarksPlan(
        *edits, grader, opened.name, len(submissions), float(tolerance), tuple(notices)
    )
    work = partial(regrade_all, plan, submissions)
    out = out or RUNS / f"rubric-marks-{cohort.name}"
    return carry_out(MARKS, work, [opened], out, budget, progress)


def _read_edits(old: Path, new: Path) -> tuple[RubricEdit, RubricEdit]:
    before, after = _read_settings(old), _read_settings(new)
    # A new pass mark would otherwise be called safe without having been tried.
    others = [name for name, value in before if name != "rubric" and value != getattr(after, name)]
    if others:
        raise InputError(
            f"{old} and {new} differ in {', '.join(others)}, but only rubrics are compared.",
            fix="Give files that differ in [rubric] alone.",
        )
    return _as_edit(old, before), _as_edit(new, after)


def _read_settings(path: Path) -> AssignmentSettings:
    if path.suffix.lower() == ".toml":
        return read_toml(path, AssignmentSettings)
    return AssignmentSettings.model_validate(
        {"rubric": {"guidance": read_text(path).replace("\r\n", "\n")}}
    )


def _as_edit(path: Path, settings: AssignmentSettings) -> RubricEdit:
    criteria = tuple(Criterion(**dict(each)) for each in settings.rubric.criteria)
    guidance = settings.rubric.guidance.strip()
    if not criteria and not guidance:
        raise InputError(
            f"The rubric {path} is empty.",
            fix="Write guidance as plain text, or a [rubric] table as in assignment.toml.",
        )
    refuse_slots(
        path.name,
        "\n".join((guidance, *(each.description for each in criteria))),
        "A rubric for code is guidance, not a template: the grader adds the task and the program.",
        about_code=True,
    )
    return RubricEdit(path.name, Rubric(criteria, guidance))
