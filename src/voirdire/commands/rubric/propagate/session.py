"""The stages of a run: label, train, measure, sample and compare."""

from dataclasses import dataclass
from pathlib import Path

from voirdire.commands.rubric.propagate import comparison, labelling
from voirdire.commands.rubric.propagate.jobs import (
    PolicyModel,
    Sample,
    Score,
    ScorePairs,
    Train,
    weights_path,
)
from voirdire.commands.rubric.propagate.labelling import Preference
from voirdire.commands.rubric.propagate.launching import run_jobs
from voirdire.commands.rubric.propagate.records import (
    RUBRICS,
    UNTRAINED,
    Labelled,
    Margins,
    PolicyComparison,
    PromptComparisons,
    PropagationPlan,
    Trained,
)
from voirdire.commands.rubric.propagate.results import count_labels
from voirdire.commands.rubric.propagate.selection import Selection
from voirdire.commands.rubric.propagate.settings import FEWEST_LABELS
from voirdire.core.concurrency import for_each
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.grade import Outcome
from voirdire.judges.judge import Judge, ModelJudge
from voirdire.models.base import Model
from voirdire.models.local.checkpoint import Checkpoint
from voirdire.run import Run
from voirdire.store import digest

_STAGES = Path("stages")

Answers = dict[str, list[list[str]]]
"""By policy, then by prompt."""


@dataclass(frozen=True, slots=True)
class PropagationModels:
    judge: Model
    policy: Checkpoint | None
    evaluator: Model | Checkpoint
    """A judge, or a reward model."""


async def propagate(
    plan: PropagationPlan, models: PropagationModels, selection: Selection, run: Run
) -> None:
    evaluator = models.evaluator
    referee = evaluator if isinstance(evaluator, Checkpoint) else ModelJudge(run.asker(evaluator))
    reward_model = referee if isinstance(referee, Checkpoint) else None
    run.begin(run.identify(plan, models.policy, reward_model, selection), plan, plan.notices)
    stages = _Stages(plan, selection, run)
    await stages.label(ModelJudge(run.askers[0]))
    if not run.is_dry:
        await stages.carry_on(models.policy, referee)
    elif models.policy and not isinstance(referee, Checkpoint):
        await stages.judge(referee, stages.imagined_answers())


class _Stages:
    def __init__(self, plan: PropagationPlan, selection: Selection, run: Run) -> None:
        self._plan = plan
        self._settings = plan.settings
        self._selection = selection
        self._run = run
        self._folder = run.store.folder / _STAGES
        self._labels: dict[str, Labelled] = {}

    async def label(self, judge: Judge) -> None:
        self._labels = await labelling.label(
            self._selection, judge, self._plan.rubrics, self._run.progress
        )
        self._run.store.put(self._run.id, (((key,), each) for key, each in self._labels.items()))

    async def carry_on(self, base: Checkpoint | None, referee: Judge | Checkpoint) -> None:
        labels = {
            rubric: labelling.preferences(self._selection.train, self._labels, rubric)
            for rubric in RUBRICS
        }
        for rubric, each in labels.items():
            labelling.export(labelling.labels_path(self._run.store.folder, rubric), each)
        if base:
            self._check_labels()
            await self._train_and_compare(base, labels, referee)

    def _check_labels(self) -> None:
        for rubric in RUBRICS:
            count = count_labels(list(self._labels.values()), rubric)
            if count.kept >= FEWEST_LABELS:
                continue
            message = (
                f"The {rubric} rubric gave {count.kept} labels, and training needs "
                f"{FEWEST_LABELS} or more. Dropped: {count.ties} ties, {count.position_bias} for "
                f"position bias and {count.unanswered} unanswered."
            )
            outcomes = {each.judgements[rubric].outcome for each in self._labels.values()}
            if Outcome.FAILED in outcomes:
                raise RunStopped(message, fix="The same command makes the failed calls again.")
            raise InputError(message, fix="Give more pairs, or name a better judge with --model.")

    async def _train_and_compare(
        self, base: Checkpoint, labels: dict[str, list[Preference]], referee: Judge | Checkpoint
    ) -> None:
        settings, seed = self._settings, self._plan.seed
        trainings = {
            rubric: Train(base, each, settings.training, seed, self._plan.gpus)
            for rubric, each in labels.items()
        }
        policies = {name: PolicyModel(base, job.name) for name, job in trainings.items()}
        policies[UNTRAINED] = PolicyModel(base)
        pairs = [(p.prompt, p.answer_a, p.answer_b) for _, p in self._selection.held_out]
        prompts = [prompt for _, prompt in self._selection.prompts]
        weighings = {
            name: ScorePairs(each, pairs, settings.max_length) for name, each in policies.items()
        }
        samplings = {
            name: Sample(each, prompts, settings.sampling, settings.max_length, seed)
            for name, each in policies.items()
        }
        scorings = {
            name: Score(referee, each)
            for name, each in samplings.items()
            if isinstance(referee, Checkpoint)
        }
        await run_jobs(
            [*trainings.values(), *weighings.values(), *samplings.values(), *scorings.values()],
            self._folder,
            self._run.progress,
        )
        self._record_training(trainings)
        self._record_margins(weighings)
        answers = {name: job.result(self._folder) for name, job in samplings.items()}
        if isinstance(referee, Checkpoint):
            self._record_scores(scorings, answers)
        else:
            await self.judge(referee, answers)

    def _record_training(self, trainings: dict[str, Train]) -> None:
        for policy, job in trainings.items():
            used = job.result(self._folder)
            weights = str(weights_path(_STAGES, job.name))
            trained = Trained(policy, weights, used, len(job.labels) - used)
            self._run.put(trained, policy)

    def _record_margins(self, weighings: dict[str, ScorePairs]) -> None:
        odds = {name: job.result(self._folder) for name, job in weighings.items()}
        for place, (_, pair) in enumerate(self._selection.held_out):
            before = odds[UNTRAINED][place]
            margins = {
                policy: self._settings.beta * (after - before)
                for policy in RUBRICS
                if before is not None and (after := odds[policy][place]) is not None
            }
            self._run.put(Margins(pair.id, margins), pair.id)

    def _record_scores(self, scorings: dict[str, Score], answers: Answers) -> None:
        sign = -1 if self._plan.lower_is_better else 1
        rewards = {name: job.result(self._folder) for name, job in scorings.items()}
        for place in range(len(self._selection.prompts)):
            scores = {name: [sign * one for one in each[place]] for name, each in rewards.items()}
            self._record_contest(
                place, answers, comparison.by_scores(scores, self._settings.best_of)
            )

    async def judge(self, judge: Judge, answers: Answers) -> None:
        prompts = self._selection.prompts

        async def compare(place: int) -> None:
            bouts, calls_failed = await comparison.by_judge(
                judge, prompts[place][1], _at(answers, place), self._settings.best_of
            )
            self._record_contest(place, answers, bouts, calls_failed)
            self._run.progress.advance()

        self._run.progress.begin("Comparing the policies", len(prompts))
        await for_each(range(len(prompts)), compare, judge.concurrency)

    def _record_contest(
        self,
        place: int,
        answers: Answers,
        bouts: list[PolicyComparison],
        calls_failed: bool = False,
    ) -> None:
        group, prompt = self._selection.prompts[place]
        contest = PromptComparisons(group, prompt, _at(answers, place), bouts, calls_failed)
        self._run.put(contest, group, digest(prompt))

    def imagined_answers(self) -> Answers:
        """For a dry run: all different, and as long as they may be."""
        sampling = self._settings.sampling
        return {
            policy: [
                [f"{policy} {n}" + " word" * sampling.new_tokens for n in range(sampling.samples)]
            ]
            * len(self._selection.prompts)
            for policy in (*RUBRICS, UNTRAINED)
        }


def _at(answers: Answers, place: int) -> dict[str, list[str]]:
    return {policy: each[place] for policy, each in answers.items()}
