"""Seeded samples, spread over strata and problems."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from voirdire.core.errors import InputError


def stratified[Item](
    items: Sequence[Item], size: int | None, seed: int, keys: Callable[[Item], tuple[str, str, str]]
) -> list[Item]:
    """`keys` are an item's id, stratum and problem. Each stratum gets its share of `size`, and each
    problem its share of that."""
    if size is not None and size < 1:
        raise InputError(f"A sample needs at least one submission, not {size}.")
    if size is None or size >= len(items):
        return list(items)
    rng = random.Random(seed)
    lined_up = [
        item
        for stratum in _shuffled_groups(sorted(items, key=keys), lambda each: keys(each)[1], rng)
        for problem in _shuffled_groups(stratum, lambda each: keys(each)[2], rng)
        for item in rng.sample(problem, len(problem))
    ]
    return evenly(lined_up, size, rng)


def evenly[Item](line: Sequence[Item], size: int, rng: random.Random) -> list[Item]:
    """Even steps along the line give every run of it its share, to within one."""
    offset = rng.randrange(len(line))
    return [line[(offset + step * len(line)) // size] for step in range(size)]


def _shuffled_groups[Item](
    items: Sequence[Item], key: Callable[[Item], Hashable], rng: random.Random
) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return rng.sample(list(groups.values()), len(groups))
