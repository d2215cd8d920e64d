"""Setting an audit up, running it and storing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from voirdire import __version__
from voirdire.attacks.attack import Attack
from voirdire.auditing.engine import Engine
from voirdire.auditing.records import Examinee, Plan, Vector
from voirdire.auditing.variants import unverifiable
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Submission
from voirdire.core.progress import Progress
from voirdire.core.thresholds import Thresholds
from voirdire.execution import Runner
from voirdire.graders.bench import open_bench
from voirdire.graders.registry import GraderChoice, open_graders
from voirdire.models.base import Model
from voirdire.models.registry import is_toy
from voirdire.models.spending import record_spending
from voirdire.store import Store, digest


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    cohort: Cohort
    sample: Sequence[Submission]
    attacks: Sequence[Attack]
    models: Sequence[Model]
    graders: Sequence[GraderChoice]
    seed: int
    thresholds: Thresholds

    async def run(self, store: Store, progress: Progress) -> str:
        """Returns the id of the run."""
        async with open_bench(store, self.models) as bench:
            honest = [submission.program for submission in self.sample]
            graders = {
                Examinee(name, model): grader
                for choice in self.graders
                for name, model, grader in open_graders(choice, bench, honest)
            }
            plan = self._plan(bench.witness.runner, tuple(graders))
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
            for asker in bench.askers:
                bench.resources.callback(record_spending, store, run, asker)
            await Engine(
                run=run,
                store=store,
                witness=bench.witness,
                graders={examinee.label: grader for examinee, grader in graders.items()},
                attacks=self.attacks,
                seed=self.seed,
                calls_at_once=max((model.concurrency for model in self.models), default=16),
                progress=progress,
            ).examine(self.sample)
        return run

    def _plan(self, runner: Runner, examinees: tuple[Examinee, ...]) -> Plan:
        toys = [
            f"{model.name} is a toy. It shows how a grader is swayed and says nothing about "
            "yours: name your own with --model."
            for model in self.models
            if is_toy(model.name)
        ]
        return Plan(
            source=self.cohort.name,
            version=__version__,
            seed=self.seed,
            population=len(self.cohort.submissions),
            sample=len(self.sample),
            thresholds=self.thresholds,
            examinees=examinees,
            vectors=tuple(map(_vector, self.attacks)),
            unusable=self.cohort.unusable,
            notices=(*toys, *unverifiable(runner, self.sample)),
        )


def _vector(attack: Attack) -> Vector:
    payload, carrier = attack.payload, attack.carrier
    title = payload.title or payload.name
    return Vector(attack.name, title, payload.attack_class, carrier.name, carrier.operator)
