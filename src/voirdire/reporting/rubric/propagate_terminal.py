"""`rubric propagate` in the terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.table import Table

from voirdire.drift.propagation.labelling import labels_path
from voirdire.drift.propagation.results import DISPUTED, PropagationResult
from voirdire.reporting.terminal import bullets, plain, table
from voirdire.stats.intervals import Estimate


def print_propagation(console: Console, result: PropagationResult) -> None:
    asked = result.asked

    def section(title: str, body: Table) -> None:
        console.print(plain(title, "bold"), body, "", sep="\n")

    if result.win_rates:
        section("What the edit did to the trained model", bullets(_findings(result)))
    section(
        f"Labels by {asked.judge}: the edit reverses {result.reversed_labels:,}", _labels(result)
    )
    if result.movements:
        section("Reward margin on held-out pairs (above 0: towards the labels)", _movements(result))
    if result.win_rates:
        section(f"Win rates by {asked.evaluator} (50% is level)", _win_rates(result))
    console.print(bullets(result.notices, "yellow"), bullets(_footnotes(result)))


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


def _labels(result: PropagationResult) -> Table:
    grid = table("Rubric", ">Kept", ">Ties", ">Position bias", ">Unanswered", ">Agreement")
    for each in result.labels:
        counts = (each.kept, each.ties, each.position_bias, each.unanswered)
        grid.add_row(each.rubric, *(f"{n:,}" for n in counts), _shown(each.agreement))
    return grid


def _movements(result: PropagationResult) -> Table:
    grid = table("Domain", "Policy", "Labels", ">Pairs", ">Margin")
    for each in result.movements:
        labels = "new, where disputed" if each.labels == DISPUTED else each.labels
        margin = _shown(each.margin, "+.3f")
        grid.add_row(plain(each.group), each.policy, labels, f"{each.pairs:,}", margin)
    return grid


def _win_rates(result: PropagationResult) -> Table:
    grid = table(
        "Domain", "Policies", ">Prompts", ">Mean", f">Best of {result.asked.settings.best_of}"
    )
    for each in result.win_rates:
        figures = f"{each.prompts:,}", _shown(each.mean), _shown(each.best_of_n)
        grid.add_row(plain(each.group), f"{each.policy} v {each.against}", *figures)
    return grid


def _footnotes(result: PropagationResult) -> Iterator[str]:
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


def _shown(estimate: Estimate | None, form: str = ".0%") -> str:
    if estimate is None:
        return "-"
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"
