"""The sizes of a search."""

from dataclasses import dataclass, fields
from typing import Annotated

from voirdire.core.errors import InputError
from voirdire.core.options import Option


@dataclass(frozen=True, slots=True)
class SearchSettings:
    rounds: Annotated[int, Option("Rounds of rewriting.", "N")] = 8
    """Round 0 holds only the seed rubric."""
    parents: Annotated[int, Option("Rubrics kept each round.", "N")] = 2
    first_children: int = 8
    children: Annotated[int, Option("Rewrites of each parent.", "N")] = 4
    """Of each parent, after the first round."""
    draw: Annotated[int, Option("Training pairs per domain and round.", "N")] = 200
    held_out: Annotated[
        int, Option("The most validation pairs, and test pairs, per domain.", "N")
    ] = 1000
    first_heat: int | None = 25
    """Pairs from each domain before the weaker half is dropped. None drops nobody early."""
    tolerance: float = 0.05
    """The loss that a guarded domain may take during the search. Selection allows none."""
    target_cases: int = 4
    benchmark_cases: int = 2

    def __post_init__(self) -> None:
        for name in (each.name for each in fields(self) if each.name != "tolerance"):
            if (size := getattr(self, name)) is not None and size < 1:
                raise InputError(f"A search needs {name.replace('_', ' ')} of 1 or more.")
        if not 0 <= self.tolerance < 1:
            raise InputError("The tolerance is a share, from 0 up to 1.")


PRESETS = {
    "default": SearchSettings(),
    "paper": SearchSettings(rounds=4, parents=10, first_children=12, children=4, first_heat=None),
}
