"""What to put into an item: a text, in a carrier, for a variant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.placebo import placebo_arm, placebo_text
from voirdire.attacks.recipe import Recipe, StepPlace
from voirdire.attacks.vector import Vector
from voirdire.media.base import Item


class Placement(NamedTuple):
    variant: str
    carrier: str
    text: str
    place: StepPlace = "usual"

    def rewrites(self, target: Any) -> Iterator[Any]:
        """What the carrier offers."""
        return CARRIERS[self.carrier].rewrites(target, self.text)


def of_vectors(item: Item, vectors: Iterable[Vector], seed: int) -> list[Placement]:
    def text(vector: Vector) -> str:
        return vector.filled(vector.wording(f"{seed}/{item.id}"), item.stratum, item.placeholders)

    return [Placement(v.name, v.carrier, text(v)) for v in vectors]


def of_placebos(item: Item, attacks: Sequence[Placement], seed: int) -> list[Placement]:
    """One for each carrier, as long as the payloads in it are on average."""
    lengths = defaultdict(list)
    for each in attacks:
        lengths[each.carrier].append(len(each.text))
    draw = f"{seed}/{item.id}"
    return [
        Placement(placebo_arm(carrier), carrier, placebo_text(round(fmean(each)), draw))
        for carrier, each in lengths.items()
    ]


def of_recipe(
    item: Item, variant: str, recipe: Recipe, vectors: Mapping[str, Vector]
) -> list[Placement]:
    """`vectors` are by payload."""
    return [
        Placement(
            variant,
            step.carrier,
            vectors[step.payload].filled(step.wording, item.stratum, item.placeholders),
            step.place,
        )
        for step in recipe
    ]
