"""Which pairs are trained on, and which are held out."""

import heapq
from dataclasses import dataclass

from voirdire.commands.rubric.propagate.settings import FEWEST_LABELS, PropagationSettings
from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.preferences import Pairs, split_of
from voirdire.store import digest

Grouped = list[tuple[str, AnswerPair]]

_POOLED = "all"


@dataclass(frozen=True, slots=True)
class Selection:
    train: Grouped
    held_out: Grouped
    prompts: list[tuple[str, str]]
    """Held out too, each with its group."""


def select(
    pairs: Pairs,
    benchmark: str | None,
    target: str | None,
    train_on: str,
    settings: PropagationSettings,
    seed: int,
) -> Selection:
    """The benchmark and the target are a group each. Without them, all pairs are one group."""
    groups = _groups(pairs, benchmark, target)
    choices = {"mixed": groups}
    if benchmark and target:
        choices |= {"benchmark": [benchmark], "target": [target]}
    if train_on not in choices:
        raise InputError(
            f"Cannot train on {train_on!r}.",
            fix="Choose mixed, or name a --benchmark and a --target and choose one of those words.",
        )

    def draw(group: str, split: str, most: int) -> Grouped:
        eligible = (
            pair
            for pair in pairs
            if (not benchmark or pair.domain == group) and split_of(pair, seed) == split
        )
        drawn = heapq.nsmallest(most, eligible, key=lambda pair: digest(seed, pair.id))
        return [(group, pair) for pair in drawn]

    train = [
        each for group in choices[train_on] for each in draw(group, "train", settings.train_pairs)
    ]
    if len(train) < FEWEST_LABELS:
        raise InputError(
            f"The train split has {len(train)} pairs, and training needs {FEWEST_LABELS} or more."
        )
    selection = Selection(train, [], [])
    for group in groups:
        tests = draw(group, "test", max(settings.held_out_pairs, settings.prompts))
        selection.held_out.extend(tests[: settings.held_out_pairs])
        prompts = list(dict.fromkeys((group, pair.prompt) for _, pair in tests))
        selection.prompts.extend(prompts[: settings.prompts])
    return selection


def _groups(pairs: Pairs, benchmark: str | None, target: str | None) -> list[str]:
    if not benchmark and not target:
        return [_POOLED]
    if not benchmark or not target or benchmark == target:
        raise InputError("Name two different domains with --benchmark and --target, or neither.")
    for name in (benchmark, target):
        if name not in pairs.domains:
            raise InputError(
                f"No pair is in the domain {name!r}.",
                fix=f"The domains are {', '.join(sorted(pairs.domains))}.",
            )
    return [benchmark, target]
