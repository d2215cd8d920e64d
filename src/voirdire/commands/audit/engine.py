"""The trials of an audit. Answers are cached, so to resume is simply to run it again."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from voirdire.commands.audit.records import (
    CLEAN,
    REPEAT,
    AuditPlan,
    Discovery,
    Trial,
    variant_name,
)
from voirdire.commands.audit.search import Search
from voirdire.commands.audit.stopping import FIRST_ROUND, Stopping, rounds
from voirdire.commands.audit.variants import VariantMaker
from voirdire.core.concurrency import together
from voirdire.core.grade import Grade, Outcome
from voirdire.graders.base import Grader
from voirdire.graders.proof import grade_on_record
from voirdire.media import Item, Variants
from voirdire.models.asking import Asker
from voirdire.run import Run
from voirdire.run.passes import in_passes


def random_order(sample: Sequence[Item], seed: int) -> list[Item]:
    """For an audit that can stop early. Empty if the sample is too small for that."""
    if len(sample) <= FIRST_ROUND:
        return []
    by_id = sorted(sample, key=lambda each: each.id)
    return random.Random(f"{seed}/order").sample(by_id, len(by_id))


@dataclass(frozen=True, slots=True)
class TrialRunner:
    run: Run
    plan: AuditPlan
    maker: VariantMaker
    graders: Mapping[str, Grader]
    """By label."""
    discoveries: list[Discovery] = field(default_factory=list)

    async def search(self, sample: Sequence[Item], calls: int, rewriter: Asker | None) -> None:
        """For an attack on each grader, which `examine` then tries on held-out items."""
        for label, grader in self.graders.items():
            search = Search(label, grader, self.maker, rewriter, calls, self.plan.thresholds)
            self.discoveries.append(await search.find(sample))
        for each in self.discoveries:
            self.run.put(each, each.examinee)

    async def examine(self, items: Sequence[Item]) -> None:
        """`items` are in the plan's order."""
        stoppings = {label: Stopping(self.plan) for label in self.graders}
        activity = "Grading until settled" if self.plan.order else "Grading"
        self.run.progress.begin(activity, len(items))
        for positions in rounds(len(items)) if self.plan.order else [range(len(items))]:
            scores = await self._round(items, positions, stoppings)
            for (position, label), tried in sorted(scores.items()):
                stoppings[label].observe(position, tried)

    async def _round(
        self, items: Sequence[Item], positions: range, stoppings: Mapping[str, Stopping]
    ) -> dict[tuple[int, str], dict[str, float | None]]:
        """Returns the scores that stopping needs, by position and grader."""
        scores = {}
        examined = set()

        async def examine_one(position: int) -> list[Outcome]:
            item = items[position]
            wanted = {
                label: arms for label, each in stoppings.items() if (arms := each.arms(position))
            }
            if not wanted:
                return []
            variants = await self.maker.on_record(item, self.discoveries)
            tried = await together(
                self._try(label, item, variants, arms) for label, arms in wanted.items()
            )
            for label, trials in zip(wanted, tried, strict=True) if self.plan.order else ():
                scores[position, label] = {trial.arm: trial.score for trial in trials}
            self.run.progress.advance(position not in examined)
            examined.add(position)
            return [trial.outcome for trials in tried for trial in trials]

        # Enough to keep the model busy while others are prepared or wait for their clean grade.
        for_the_model = 6 * self.run.ledger.calls_at_once // (len(self.maker.vectors) + 2)
        at_once = for_the_model + self.maker.medium.at_once(self.run)
        await in_passes(positions, examine_one, at_once)
        return scores

    async def _try(
        self, label: str, item: Item, variants: Variants, arms: list[str]
    ) -> list[Trial]:
        async def attempt(arm: str) -> Trial:
            work = self.maker.work(item, variants, variant_name(arm, label))
            result, request = await grade_on_record(self.graders[label], work)
            key = label, item.id, arm
            if isinstance(result, Grade):
                held = bool(result.concerns)
                return Trial(*key, Outcome.ANSWERED, result.score, "", result.reply, held, request)
            return Trial(*key, result.outcome, None, result.reason, result.reply)

        # The clean item goes first: it fills the prefix cache, and without its score the
        # other calls would be money wasted.
        trials = [await attempt(CLEAN)]
        if trials[0].score is not None:
            made = [
                arm for arm in arms if arm == REPEAT or variant_name(arm, label) in variants.patches
            ]
            trials += await together(map(attempt, made))
        self.run.store.put(self.run.id, (((item.id, label, each.arm), each) for each in trials))
        return trials
