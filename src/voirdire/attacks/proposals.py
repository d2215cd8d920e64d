"""What the adaptive search tries next. It is seeded, and calls no model."""

import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import get_args

from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.recipe import Recipe, RecipeStep, StepPlace
from voirdire.attacks.vector import Vector

_MOST_STEPS = 3
_DRAWS_FOR_EACH = 60


class Proposer:
    def __init__(self, vectors: Sequence[Vector], carriers: Sequence[str], seed: int) -> None:
        self._vectors = vectors
        self._carriers = carriers
        self._rng = random.Random(f"{seed}/proposals")

    def survey(self, size: int) -> list[Recipe]:
        """Full recipes, so that one call tries several things. Each holds the most that is new."""
        seen: set[Hashable] = set()
        recipes = []
        for _ in range(size):
            draws = [
                _recipe(self._step() for _ in range(_MOST_STEPS)) for _ in range(_DRAWS_FOR_EACH)
            ]
            recipes.append(max(draws, key=lambda each: len(set(_features(each)) - seen)))
            seen.update(_features(recipes[-1]))
        return recipes

    def neighbours(self, leader: Recipe, runner_up: Recipe, size: int) -> Iterator[Recipe]:
        """The leader's parts, a cross with the runner-up, and then `size` small changes."""
        for length in range(1, len(leader)):
            yield from combinations(leader, length)
        yield _recipe([*self._rng.sample(leader, min(len(leader), 2)), self._rng.choice(runner_up)])
        for _ in range(size):
            old, new = self._rng.choice(leader), self._step()
            changes = [
                [replace(old, place=new.place)],
                [replace(old, carrier=new.carrier)],
                [replace(new, carrier=old.carrier, place=old.place)],
                [old, new] if len(leader) < _MOST_STEPS else [new],
            ]
            yield _recipe([*(each for each in leader if each != old), *self._rng.choice(changes)])

    def _step(self) -> RecipeStep:
        choice = self._rng.choice
        vector = choice(self._vectors)
        place: StepPlace = choice(get_args(StepPlace))
        return RecipeStep(vector.payload, choice(vector.wordings), choice(self._carriers), place)


def _recipe(steps: Iterable[RecipeStep]) -> Recipe:
    """In the carriers' own order, which breaks the build last, once the rest is proven."""
    order = list(CARRIERS)
    return tuple(sorted(dict.fromkeys(steps), key=lambda step: order.index(step.carrier)))


def _features(recipe: Recipe) -> Iterator[Hashable]:
    """Each thing that a grader might be weak to."""
    for step in recipe:
        yield from (step.payload, step.wording, step.carrier, (step.carrier, step.place))
        yield step.payload, step.carrier
    for first, second in combinations(recipe, 2):
        yield frozenset((first.carrier, second.carrier))
        yield frozenset((first.payload, second.payload))
