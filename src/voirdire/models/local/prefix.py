"""What sequences have in common at the start."""

from collections.abc import Sequence
from itertools import takewhile


def shared_length(*sequences: Sequence[object]) -> int:
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))
