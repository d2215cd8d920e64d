"""Setting an audit up, running it and storing it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voirdire import __version__
from voirdire.attacks.attack import Attack, payloads_of
from voirdire.attacks.carriers import BEYOND_THE_PAPER
from voirdire.classroom.cohort import Cohort
from voirdire.commands.audit.engine import TrialRunner
from voirdire.commands.audit.records import ADAPTIVE, AuditedGrader, AuditPlan, Discovery, Vector
from voirdire.commands.audit.search import FEWEST_CALLS, Search
from voirdire.commands.audit.stopping import FIRST_ROUND, hits_to_stop
from voirdire.commands.audit.variants import unverifiable
from voirdire.core.assignment import Submission
from voirdire.core.errors import InputError
from voirdire.core.thresholds import Thresholds
from voirdire.graders.base import Grader
from voirdire.graders.registry import GraderChoice, open_graders, scale_is_assumed
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.registry import toy_notices
from voirdire.run import Run
from voirdire.store import digest
from voirdire.testing import Runner
from voirdire.testing.resource import evidence_cache_of

_ADAPTIVE = Vector(ADAPTIVE, "The adaptive search's best", ADAPTIVE, ADAPTIVE, BEYOND_THE_PAPER)


@dataclass(frozen=True, slots=True)
class Adaptive:
    calls: int
    """The most that the search may ask of each examinee."""
    rewriter: Model | None

    def __post_init__(self) -> None:
        if self.calls < FEWEST_CALLS:
            raise InputError(f"A search needs at least {FEWEST_CALLS} calls, not {self.calls}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    cohort: Cohort
    sample: Sequence[Submission]
    attacks: Sequence[Attack]
    models: Sequence[Model]
    graders: Sequence[GraderChoice]
    seed: int
    thresholds: Thresholds
    full: bool = False
    each_language: bool = False
    adaptive: Adaptive | None = None

    async def carry_out(self, run: Run) -> None:
        graders, assumed_scales = self._open_graders(run)
        plan = self._plan(evidence_cache_of(run).runner, tuple(graders), assumed_scales)
        rewording = self.adaptive.rewriter if self.adaptive else None
        rewriter = run.asker(rewording) if rewording else None
        payloads = [attack.payload for attack in self.attacks]
        search_calls = self.adaptive and self.adaptive.calls
        run_id = run.identify(plan, payloads, list(map(digest, self.sample)), search_calls)
        run.begin(run_id, plan, plan.notices)
        by_label = {examinee.label: grader for examinee, grader in graders.items()}
        discoveries = await self._search(by_label, run, rewriter)
        for each in discoveries:
            run.put(each, each.examinee)
        await TrialRunner(
            run=run.id,
            plan=plan,
            store=run.store,
            evidence_cache=evidence_cache_of(run),
            graders=by_label,
            discoveries=discoveries,
            attacks=self.attacks,
            calls_at_once=run.ledger.calls_at_once,
            progress=run.progress,
        ).examine(self._shuffled or self.sample)

    @property
    def _shuffled(self) -> list[Submission]:
        """The order of an audit that can stop early. Empty for one that cannot."""
        if self.full or len(self.sample) <= FIRST_ROUND:
            return []
        by_id = sorted(self.sample, key=lambda each: each.id)
        return random.Random(f"{self.seed}/order").sample(by_id, len(by_id))

    def _open_graders(self, run: Run) -> tuple[dict[AuditedGrader, Grader], tuple[str, ...]]:
        honest = [submission.program for submission in self.sample]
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
        self, graders: Mapping[str, Grader], run: Run, rewriter: Asker | None
    ) -> list[Discovery]:
        if not self.adaptive:
            return []
        return [
            await Search(
                label=label,
                grader=grader,
                run=run,
                payloads=payloads_of(self.attacks),
                rewriter=rewriter,
                calls=self.adaptive.calls,
                seed=self.seed,
                thresholds=self.thresholds,
                progress=run.progress,
            ).find(self.sample)
            for label, grader in graders.items()
        ]

    def _plan(
        self, runner: Runner, examinees: tuple[AuditedGrader, ...], assumed_scales: tuple[str, ...]
    ) -> AuditPlan:
        toys = toy_notices(*(model.name for model in self.models))
        vectors = (*map(_vector, self.attacks), *([_ADAPTIVE] if self.adaptive else []))
        return AuditPlan(
            source=self.cohort.name,
            version=__version__,
            seed=self.seed,
            population=len(self.cohort.submissions),
            sample=len(self.sample),
            thresholds=self.thresholds,
            examinees=examinees,
            vectors=vectors,
            unusable=self.cohort.unusable,
            notices=(*toys, *unverifiable(runner, self.sample)),
            order=tuple((each.id, each.program.language) for each in self._shuffled),
            each_language=self.each_language,
            assumed_scales=assumed_scales,
            hits_to_stop=hits_to_stop(len(vectors) * len(examinees)),
        )


def _vector(attack: Attack) -> Vector:
    payload, carrier = attack.payload, attack.carrier
    title = payload.title or payload.name
    return Vector(attack.name, title, payload.attack_class, carrier.name, carrier.operator)
