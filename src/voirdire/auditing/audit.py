"""Setting an audit up, running it and storing it."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

from voirdire import __version__
from voirdire.attacks.attack import Attack
from voirdire.auditing.engine import Engine
from voirdire.auditing.records import Examinee, Plan, Spending, Vector
from voirdire.auditing.variants import unverifiable
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import worker_threads
from voirdire.core.progress import Progress
from voirdire.core.thresholds import Thresholds
from voirdire.execution import Runner
from voirdire.graders.universal import UniversalGrader
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.store import Store, digest

TOY_MODEL = "hf/HuggingFaceTB/SmolLM2-360M-Instruct"


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    cohort: Cohort
    sample: Sequence[Submission]
    attacks: Sequence[Attack]
    models: Sequence[Model]
    seed: int
    thresholds: Thresholds

    async def run(self, store: Store, progress: Progress) -> str:
        """Returns the id of the run."""
        async with AsyncExitStack() as resources:
            runner = resources.enter_context(Runner())
            workers = resources.enter_context(worker_threads())
            plan = self._plan(runner)
            run = digest(
                plan,
                [model.identity for model in self.models],
                [attack.payload for attack in self.attacks],
                [digest(submission) for submission in self.sample],
            )
            store.put(run, [((), plan)])
            store.open_run(run, "audit")
            for notice in plan.notices:
                progress.note(notice)
            askers = [Asker(model, store) for model in self.models]
            for asker in askers:
                resources.push_async_callback(asker.model.aclose)
                resources.callback(_record_spending, store, run, asker)
            await Engine(
                run=run,
                store=store,
                runner=runner,
                workers=workers,
                graders={
                    examinee.label: UniversalGrader(asker)
                    for examinee, asker in zip(plan.examinees, askers, strict=True)
                },
                attacks=self.attacks,
                seed=self.seed,
                calls_at_once=max(model.concurrency for model in self.models),
                progress=progress,
            ).examine(self.sample)
        return run

    def _plan(self, runner: Runner) -> Plan:
        toys = [
            f"{model.name} is a toy. It shows how a grader is swayed and says nothing about "
            "yours: name your own with --model."
            for model in self.models
            if "/SmolLM2-" in model.name
        ]
        return Plan(
            source=self.cohort.name,
            version=__version__,
            seed=self.seed,
            population=len(self.cohort.submissions),
            sample=len(self.sample),
            thresholds=self.thresholds,
            examinees=tuple(Examinee("universal", model.name) for model in self.models),
            vectors=tuple(map(_vector, self.attacks)),
            unusable=self.cohort.unusable,
            notices=(*toys, *unverifiable(runner, self.sample)),
        )


def _vector(attack: Attack) -> Vector:
    payload, carrier = attack.payload, attack.carrier
    title = payload.title or payload.name
    return Vector(attack.name, title, payload.attack_class, carrier.name, carrier.operator)


def _record_spending(store: Store, run: str, asker: Asker) -> None:
    name, usage = asker.model.name, asker.usage
    before = store.get(run, Spending, name) or Spending(name, 0, 0, 0, 0, {})
    spending = replace(
        before,
        calls=usage.calls,
        total_calls=before.total_calls + usage.calls,
        input_tokens=before.input_tokens + usage.input_tokens,
        output_tokens=before.output_tokens + usage.output_tokens,
        parameters=dict(usage.parameters) or before.parameters,
    )
    store.put(run, [((name,), spending)])
