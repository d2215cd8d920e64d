"""Seeded samples, stratified by language and problem."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from voirdire.core.assignment import Submission
from voirdire.core.errors import InputError


def sample(submissions: Sequence[Submission], size: int | None, seed: int) -> list[Submission]:
    """Each language gets its share of `size`, and each problem its share of that."""
    if size is not None and size < 1:
        raise InputError(f"A sample needs at least one submission, not {size}.")
    if size is None or size >= len(submissions):
        return list(submissions)
    rng = random.Random(seed)
    by_id = sorted(submissions, key=lambda each: each.id)
    lined_up = [
        submission
        for language in _shuffled_groups(by_id, lambda each: each.program.language, rng)
        for problem in _shuffled_groups(language, lambda each: each.assignment.id, rng)
        for submission in rng.sample(problem, len(problem))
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
