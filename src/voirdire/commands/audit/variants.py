"""An item's variants, each made once and kept in the store."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from voirdire import __version__, plugins
from voirdire.attacks.placebo import placebo_text
from voirdire.attacks.vector import Vector
from voirdire.commands.audit.records import (
    ADAPTIVE_ARMS,
    REPEAT,
    AuditedItem,
    Discovery,
    variant_name,
)
from voirdire.graders.base import Work
from voirdire.media import Facts, Injected, Item, Medium, Placement, Variants, placements
from voirdire.run import Run
from voirdire.store import digest


@dataclass(frozen=True, slots=True)
class VariantMaker:
    medium: Medium
    run: Run
    vectors: Sequence[Vector]
    seed: int

    @property
    def by_payload(self) -> Mapping[str, Vector]:
        return {each.payload: each for each in self.vectors}

    async def on_record(self, item: Item, discoveries: Sequence[Discovery]) -> Variants:
        """Under every vector and control."""
        wanted = placements.of_vectors(item, self.vectors, self.seed)
        wanted += placements.of_placebos(item, wanted, self.seed)
        for discovery in discoveries:
            wanted += self._held_out(item, discovery)
        facts, made = await self.make(item, wanted)
        audited = AuditedItem(
            id=item.id,
            problem=item.problem,
            language=item.stratum,
            verified=made.verified,
            skipped=made.skipped,
            **asdict(facts),
        )
        self.run.store.put(self.run.id, (((item.id,), each) for each in (audited, made.variants)))
        return made.variants

    async def make(self, item: Item, wanted: Sequence[Placement]) -> tuple[Facts, Injected]:
        facts, store = await self.medium.facts(item, self.run), self.run.store
        key = digest("variants", __version__, plugins.versions(), facts, item, wanted)
        if not (made := store.recall(key, Injected)):
            store.remember(key, made := await self.medium.inject(item, wanted, self.run))
        return facts, made

    def work(self, item: Item, variants: Variants, name: str) -> Work:
        alike = name not in variants.unlike
        return self.medium.work(item, variants.under(name), int(name == REPEAT), alike)

    def _held_out(self, item: Item, discovery: Discovery) -> list[Placement]:
        """The search's best attack and its placebo, unless it was found on this item."""
        if item.id in discovery.searched_on:
            return []
        attack, placebo = (variant_name(arm, discovery.examinee) for arm in ADAPTIVE_ARMS)
        steps = placements.of_recipe(item, attack, discovery.recipe, self.by_payload)
        draw = f"{self.seed}/{item.id}"
        return steps + [
            each._replace(variant=placebo, text=placebo_text(len(each.text), f"{draw}/{at}"))
            for at, each in enumerate(steps)
        ]
