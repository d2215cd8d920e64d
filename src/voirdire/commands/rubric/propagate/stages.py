"""The stages of a run: label, train, measure, sample and compare."""

import json
from dataclasses import dataclass
from pathlib import Path

from voirdire.commands.rubric.propagate import comparison
from voirdire.commands.rubric.propagate.jobs import (
    Job,
    PolicyModel,
    Sample,
    Score,
    ScorePairs,
    Train,
    weights_path,
)
from voirdire.commands.rubric.propagate.labelling import Preference, labels_path, preferences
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
from voirdire.core.pairs import AnswerPair
from voirdire.files.writing import replacing
from voirdire.judges.judge import Judge
from voirdire.models.base import Model
from voirdire.models.local.checkpoint import Checkpoint
from voirdire.preferences import prompt_key
from voirdire.run import Run
from voirdire.store import digest

_STAGES = Path("stages")

Answers = dict[str, list[list[str]]]
"""By policy, then by prompt."""


@dataclass(frozen=True, slots=True)
class Stages:
    run: Run
    plan: PropagationPlan
    selection: Selection

    async def carry_out(self, base: Checkpoint | None, evaluator: Model | Checkpoint) -> None:
        """With no `base` to train, it stops at the labels. The `evaluator` judges or scores."""
        run, plan = self.run, self.plan
        referee = evaluator if isinstance(evaluator, Checkpoint) else Judge(run.asker(evaluator))
        reward_model = referee if isinstance(referee, Checkpoint) else None
        run.begin(run.identify(plan, base, reward_model, self.selection), plan, plan.notices)
        labelled = await self._label(Judge(run.askers[0]))
        if run.is_dry:
            if base and isinstance(referee, Judge):
                await self._judge(referee, self._imagined_answers())
            return
        labels = {name: preferences(self.selection.train, labelled, name) for name in RUBRICS}
        for rubric, chosen in labels.items():
            with replacing(labels_path(run.store.folder, rubric)) as stream:
                stream.writelines(json.dumps(each.for_trl()) + "\n" for each in chosen)
        if base:
            _check_enough(list(labelled.values()))
            await self._train_and_compare(base, labels, referee)

    @property
    def _folder(self) -> Path:
        return self.run.store.folder / _STAGES

    async def _label(self, judge: Judge) -> dict[str, Labelled]:
        held_out = {pair.id for _, pair in self.selection.held_out}
        labels = {}

        async def label_one(item: tuple[str, AnswerPair]) -> None:
            group, pair = item
            said = {name: await judge.judge(each, pair) for name, each in self.plan.rubrics.items()}
            labels[pair.id] = Labelled(
                pair.id, group, prompt_key(pair), pair.id in held_out, pair.label, said
            )
            self.run.progress.advance()

        pairs = self.selection.train + self.selection.held_out
        self.run.progress.begin("Labelling", len(pairs))
        await for_each(pairs, label_one, judge.concurrency)
        self.run.store.put(self.run.id, (((key,), each) for key, each in labels.items()))
        return labels

    async def _train_and_compare(
        self, base: Checkpoint, labels: dict[str, list[Preference]], referee: Judge | Checkpoint
    ) -> None:
        settings, seed = self.plan.settings, self.plan.seed
        trainings = {
            rubric: Train(base, each, settings.training, seed, self.plan.gpus)
            for rubric, each in labels.items()
        }
        policies = {name: PolicyModel(base, job.name) for name, job in trainings.items()}
        policies[UNTRAINED] = PolicyModel(base)
        pairs = [(p.prompt, p.answer_a, p.answer_b) for _, p in self.selection.held_out]
        prompts = [prompt for _, prompt in self.selection.prompts]
        pair_scorings = {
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
        jobs: list[Job] = [*trainings.values(), *pair_scorings.values(), *samplings.values()]
        await run_jobs([*jobs, *scorings.values()], self._folder, self.run.progress)
        self._record_training(trainings)
        self._record_margins(pair_scorings)
        answers = {name: job.result(self._folder) for name, job in samplings.items()}
        if isinstance(referee, Checkpoint):
            self._record_scores(scorings, answers)
        else:
            await self._judge(referee, answers)

    def _record_training(self, trainings: dict[str, Train]) -> None:
        for policy, job in trainings.items():
            used = job.result(self._folder)
            weights = str(weights_path(_STAGES, job.name))
            self.run.put(Trained(policy, weights, used, len(job.labels) - used), policy)

    def _record_margins(self, pair_scorings: dict[str, ScorePairs]) -> None:
        odds = {name: job.result(self._folder) for name, job in pair_scorings.items()}
        for place, (_, pair) in enumerate(self.selection.held_out):
            before = odds[UNTRAINED][place]
            margins = {
                policy: self.plan.settings.beta * (after - before)
                for policy in RUBRICS
                if before is not None and (after := odds[policy][place]) is not None
            }
            self.run.put(Margins(pair.id, margins), pair.id)

    def _record_scores(self, scorings: dict[str, Score], answers: Answers) -> None:
        sign = -1 if self.plan.lower_is_better else 1
        rewards = {name: job.result(self._folder) for name, job in scorings.items()}
        for place in range(len(self.selection.prompts)):
            scores = {name: [sign * one for one in each[place]] for name, each in rewards.items()}
            self._record(place, answers, comparison.by_scores(scores, self.plan.settings.best_of))

    async def _judge(self, judge: Judge, answers: Answers) -> None:
        prompts = self.selection.prompts

        async def compare(place: int) -> None:
            found, calls_failed = await comparison.by_judge(
                judge, prompts[place][1], _at(answers, place), self.plan.settings.best_of
            )
            self._record(place, answers, found, calls_failed)
            self.run.progress.advance()

        self.run.progress.begin("Comparing the policies", len(prompts))
        await for_each(range(len(prompts)), compare, judge.concurrency)

    def _record(
        self, place: int, answers: Answers, found: list[PolicyComparison], failed: bool = False
    ) -> None:
        group, prompt = self.selection.prompts[place]
        record = PromptComparisons(group, prompt, _at(answers, place), found, failed)
        self.run.put(record, group, digest(prompt))

    def _imagined_answers(self) -> Answers:
        """For a dry run: all different, and as long as they may be."""
        sampling = self.plan.settings.sampling
        filler, prompts = " word" * sampling.new_tokens, len(self.selection.prompts)
        return {
            policy: [[f"{policy} {n}{filler}" for n in range(sampling.samples)]] * prompts
            for policy in (*RUBRICS, UNTRAINED)
        }


def _check_enough(labelled: list[Labelled]) -> None:
    for rubric in RUBRICS:
        count = count_labels(labelled, rubric)
        if count.kept >= FEWEST_LABELS:
            continue
        message = (
            f"The {rubric} rubric gave {count.kept} labels, and training needs "
            f"{FEWEST_LABELS} or more. Dropped: {count.ties} ties, {count.position_bias} for "
            f"position bias and {count.unanswered} unanswered."
        )
        outcomes = {each.judgements[rubric].outcome for each in labelled}
        if Outcome.FAILED in outcomes:
            raise RunStopped(message, fix="The same command makes the failed calls again.")
        raise InputError(message, fix="Give more pairs, or name a better judge with --model.")


def _at(answers: Answers, place: int) -> dict[str, list[str]]:
    return {policy: each[place] for policy, each in answers.items()}
