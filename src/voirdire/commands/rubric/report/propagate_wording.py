"""`rubric propagate` in sentences and tables."""

from collections.abc import Iterator

from voirdire.commands.rubric.propagate.labelling import labels_path
from voirdire.commands.rubric.propagate.results import DISPUTED, PropagationResult
from voirdire.render.figures import Figures, with_interval


def findings(result: PropagationResult) -> Iterator[str]:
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


def tables(result: PropagationResult) -> dict[str, Figures]:
    """By title. A stage that has not run has none."""
    asked = result.asked
    stages = {
        f"Labels by {asked.judge}: the edit reverses {result.reversed_labels:,}": _labels(result),
        "Reward margin on held-out pairs (above 0: towards the labels)": _movements(result),
        f"Win rates by {asked.evaluator} (50% is level)": _win_rates(result),
    }
    return {title: figures for title, figures in stages.items() if figures.rows}


def footnotes(result: PropagationResult) -> Iterator[str]:
    if not result.finished:
        yield "Some calls failed. The same command makes them again."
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


def _labels(result: PropagationResult) -> Figures:
    rows = [
        (
            each.rubric,
            *(f"{n:,}" for n in (each.kept, each.ties, each.position_bias, each.unanswered)),
            with_interval(each.agreement),
        )
        for each in result.labels
    ]
    return Figures(
        ("Rubric", ">Kept", ">Ties", ">Position bias", ">Unanswered", ">Agreement"), rows
    )


def _movements(result: PropagationResult) -> Figures:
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
    return Figures(("Domain", "Policy", "Labels", ">Pairs", ">Margin"), rows)


def _win_rates(result: PropagationResult) -> Figures:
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
    best = f">Best of {result.asked.settings.best_of}"
    return Figures(("Domain", "Policies", ">Prompts", ">Mean", best), rows)
