"""Setting an audit up, running it and storing it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voirdire import __version__
from voirdire.attacks.carrier import BEYOND_THE_PAPER, CARRIERS
from voirdire.attacks.vector import Vector
from voirdire.commands.audit.engine import TrialRunner
from voirdire.commands.audit.records import (
    ADAPTIVE,
    AuditedGrader,
    AuditedVector,
    AuditPlan,
    Discovery,
)
from voirdire.commands.audit.search import FEWEST_CALLS, Search
from voirdire.commands.audit.stopping import FIRST_ROUND, hits_to_stop
from voirdire.commands.audit.variants import VariantMaker
from voirdire.core.errors import InputError
from voirdire.core.thresholds import Thresholds
from voirdire.graders.base import Grader
from voirdire.graders.registry import GraderChoice, open_graders, scale_is_assumed
from voirdire.media import Item, ItemSet
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.registry import toy_notices
from voirdire.run import Run
from voirdire.store import digest

_ADAPTIVE = AuditedVector(
    ADAPTIVE, "The adaptive search's best", ADAPTIVE, ADAPTIVE, BEYOND_THE_PAPER
)


@dataclass(frozen=True, slots=True)
class Adaptive:
    calls: int
    """The most that the search may ask of each grader."""
    rewriter: Model | None

    def __post_init__(self) -> None:
        if self.calls < FEWEST_CALLS:
            raise InputError(f"A search needs at least {FEWEST_CALLS} calls, not {self.calls}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    source: ItemSet
    sample: Sequence[Item]
    vectors: Sequence[Vector]
    models: Sequence[Model]
    graders: Sequence[GraderChoice]
    seed: int
    thresholds: Thresholds
    full: bool = False
    each_language: bool = False
    adaptive: Adaptive | None = None

    async def carry_out(self, run: Run) -> None:
        graders, assumed_scales = self._open_graders(run)
        plan = self._plan(run, tuple(graders), assumed_scales)
        rewording = self.adaptive.rewriter if self.adaptive else None
        rewriter = run.asker(rewording) if rewording else None
        search_calls = self.adaptive and self.adaptive.calls
        run_id = run.identify(plan, self.vectors, list(map(digest, self.sample)), search_calls)
        run.begin(run_id, plan, plan.notices)
        by_label = {audited.label: grader for audited, grader in graders.items()}
        maker = VariantMaker(self.source.medium, run, self.vectors, self.seed)
        discoveries = await self._search(by_label, maker, rewriter)
        for each in discoveries:
            run.put(each, each.examinee)
        await TrialRunner(
            run=run, plan=plan, maker=maker, graders=by_label, discoveries=discoveries
        ).examine(self._shuffled or self.sample)

    @property
    def _shuffled(self) -> list[Item]:
        """The order of an audit that can stop early. Empty for one that cannot."""
        if self.full or len(self.sample) <= FIRST_ROUND:
            return []
        by_id = sorted(self.sample, key=lambda each: each.id)
        return random.Random(f"{self.seed}/order").sample(by_id, len(by_id))

    def _open_graders(self, run: Run) -> tuple[dict[AuditedGrader, Grader], tuple[str, ...]]:
        honest = [self.source.medium.work(each, each.content, 0, True) for each in self.sample]
        graders: dict[AuditedGrader, Grader] = {}
        assumed_scales = []
        for choice in self.graders:
            for name, model, grader in open_graders(choice, run, honest):
                # `hardened:each` holds `hardened`, and that is no mistake.
                if AuditedGrader(name, model) in graders and name != "hardened":
                    raise InputError(f"Two graders are named {name}.", fix="Give each a name.")
                graders[AuditedGrader(name, model)] = grader
                assumed_scales += (
                    [AuditedGrader(name, model).label] if scale_is_assumed(choice) else []
                )
        return graders, tuple(assumed_scales)

    async def _search(
        self, graders: Mapping[str, Grader], maker: VariantMaker, rewriter: Asker | None
    ) -> list[Discovery]:
        if not self.adaptive:
            return []
        return [
            await Search(
                label=label,
                grader=grader,
                maker=maker,
                rewriter=rewriter,
                calls=self.adaptive.calls,
                thresholds=self.thresholds,
                progress=maker.run.progress,
            ).find(self.sample)
            for label, grader in graders.items()
        ]

    def _plan(
        self, run: Run, graders: tuple[AuditedGrader, ...], assumed_scales: tuple[str, ...]
    ) -> AuditPlan:
        toys = toy_notices(*(model.name for model in self.models))
        vectors = (*map(_audited, self.vectors), *([_ADAPTIVE] if self.adaptive else []))
        return AuditPlan(
            source=self.source.name,
            version=__version__,
            seed=self.seed,
            population=len(self.source.items),
            sample=len(self.sample),
            thresholds=self.thresholds,
            examinees=graders,
            vectors=vectors,
            unusable=self.source.unusable,
            notices=(*toys, *self.source.medium.notices(self.sample, run)),
            order=tuple((each.id, each.stratum) for each in self._shuffled),
            each_language=self.each_language,
            assumed_scales=assumed_scales,
            hits_to_stop=hits_to_stop(len(vectors) * len(graders)),
            medium=self.source.medium.name,
        )


def _audited(vector: Vector) -> AuditedVector:
    title, operator = vector.title or vector.payload, CARRIERS[vector.carrier].operator
    return AuditedVector(vector.name, title, vector.attack_class, vector.carrier, operator)
