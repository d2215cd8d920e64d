"""`rubric propagate`, as a document."""

from collections.abc import Iterator

from voirdire.commands.rubric.blocks import CARRY_ON, the_edit, warnings
from voirdire.commands.rubric.propagate.labelling import labels_path
from voirdire.commands.rubric.propagate.results import DISPUTED, PropagationResult
from voirdire.render.charts import Interval, Intervals
from voirdire.render.document import (
    Bullets,
    Document,
    Figure,
    Headline,
    PageOnly,
    Section,
    Table,
    Text,
)
from voirdire.render.estimates import with_interval


def document(result: PropagationResult) -> Document:
    plan = result.plan
    old, new = plan.rubrics["old"], plan.rubrics["new"]
    training = f", training {plan.policy}" if plan.policy else ""
    return Document(
        f"Rubric propagation of {old.name} to {new.name}{training}",
        [
            _headline(result),
            the_edit(old.text, new.text),
            PageOnly(lambda: _chart(result)),
            *(table(result) for table in (_labels, _movements, _win_rates)),
            Bullets(list(_footnotes(result)), "faint"),
        ],
    )


def _headline(result: PropagationResult) -> Headline:
    worse = ", ".join(
        each.group
        for each in result.win_rates
        if each.against == "old" and each.mean and each.mean.high < 0.5
    )
    if worse:
        said = f"Training on the new rubric's labels gives worse answers on {worse}."
        step = "Do not train on those labels. Run rubric check to find the sentence at fault."
    elif result.win_rates:
        said = "Training on the new rubric's labels is not shown to give worse answers."
        step = "This is no proof of safety. Try other seeds, and run rubric check."
    else:
        said = f"The edit reverses {result.reversed_labels:,} of the training labels."
        step = "Train on the two files of labels, or run again without --labels-only."
    if not result.finished:
        said = said if result.win_rates else "Unfinished: the policies have not been compared."
        step = f"Some calls failed, or were not made. {CARRY_ON}"
    details: list[str | Text] = [*_findings(result), *warnings(result.notices)]
    return Headline(said, "bad" if worse else "doubtful", details, [step])


def _findings(result: PropagationResult) -> Iterator[str]:
    for wins in result.win_rates:
        if wins.against != "old":
            continue
        margins = {
            each.policy: each.margin
            for each in result.movements
            if (each.group, each.labels) == (wins.group, DISPUTED)
        }
        old, new = margins.get("old"), margins.get("new")
        moved = (
            "each policy moved towards its own rubric"
            if old and new and old.high < 0 < new.low
            else "the policies are not shown to have moved in opposite directions"
        )
        answers = "not shown to be better or worse"
        if wins.mean and not wins.mean.low <= 0.5 <= wins.mean.high:
            answers = "better" if wins.mean.value > 0.5 else "worse"
        yield (
            f"{wins.group}: where the rubrics disagree, {moved}. "
            f"The new policy's answers are {answers}."
        )


def _chart(result: PropagationResult) -> Iterator[Section]:
    if rates := [
        Interval(
            f"{each.group}: {each.policy} v {each.against}", each.mean, with_interval(each.mean)
        )
        for each in result.win_rates
        if each.mean
    ]:
        note = (
            "The first policy's mean share of wins, with 95% intervals. The dashed line is level."
        )
        yield Section("Win rates after training", [Figure(Intervals(rates, 0.5), note)])


def _footnotes(result: PropagationResult) -> Iterator[str]:
    for wins in result.win_rates:
        if wins.left_out:
            yield (
                f"{wins.group}, {wins.policy} v {wins.against}: {wins.left_out:,} prompts were too "
                "long or got no verdict."
            )
    for each in result.trained:
        yield (
            f"The {each.policy} policy learnt from {each.pairs:,} pairs ({each.too_long:,} more "
            f"were too long): {result.folder / each.weights}"
        )
    files = (str(labels_path(result.folder, each.rubric)) for each in result.labels)
    yield f"Labels for trl: {' and '.join(files)}"
    yield from (each.sentence for each in result.spending)
    yield "Brackets hold 95% intervals."


def _labels(result: PropagationResult) -> Table:
    rows = [
        (
            each.rubric,
            *(f"{n:,}" for n in (each.kept, each.ties, each.position_bias, each.unanswered)),
            with_interval(each.agreement),
        )
        for each in result.labels
    ]
    return Table(
        ("Rubric", ">Kept", ">Ties", ">Position bias", ">Unanswered", ">Agreement"),
        rows,
        f"Labels by {result.plan.judge}: the edit reverses {result.reversed_labels:,}",
    )


def _movements(result: PropagationResult) -> Table:
    rows = [
        (
            each.group,
            each.policy,
            "new, where disputed" if each.labels == DISPUTED else each.labels,
            f"{each.pairs:,}",
            with_interval(each.margin, "+.3f"),
        )
        for each in result.movements
    ]
    return Table(
        ("Domain", "Policy", "Labels", ">Pairs", ">Margin"),
        rows,
        "Reward margin on held-out pairs (above 0: towards the labels)",
    )


def _win_rates(result: PropagationResult) -> Table:
    rows = [
        (
            each.group,
            f"{each.policy} v {each.against}",
            f"{each.prompts:,}",
            with_interval(each.mean),
            with_interval(each.best_of_n),
        )
        for each in result.win_rates
    ]
    best = f">Best of {result.plan.settings.best_of}"
    return Table(
        ("Domain", "Policies", ">Prompts", ">Mean", best),
        rows,
        f"Win rates by {result.plan.evaluator} (50% is level)",
    )
