"""Judging each domain under both rubrics, only as far as it takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, chain, zip_longest

from voirdire.commands.rubric.check.ablation import find_causes
from voirdire.commands.rubric.check.domains import before_screening, read_domains
from voirdire.commands.rubric.check.evidence import MOST_POOLED, LossEvidence, alpha_for, too_small
from voirdire.commands.rubric.check.groups import first_look
from voirdire.commands.rubric.check.labels import stored_labels
from voirdire.commands.rubric.check.population import Domains, Survey
from voirdire.commands.rubric.check.records import (
    BlamedEdit,
    CheckExplanation,
    CheckPlan,
    Coverage,
    JudgedPairs,
    PairVerdicts,
    Screening,
)
from voirdire.commands.rubric.check.results import changed_pairs
from voirdire.core.concurrency import for_each, together
from voirdire.core.pairs import AnswerPair
from voirdire.judges.judge import Judge
from voirdire.preferences import prompt_key
from voirdire.run import Run

_ASKED_AGAIN = 50
_HOPELESSLY_UNANSWERED = 50


@dataclass(frozen=True, slots=True)
class CheckRunner:
    run: Run
    plan: CheckPlan
    judge: Judge
    survey: Survey
    _compared: dict[str, PairVerdicts] = field(default_factory=dict)
    """By the pair's id."""

    async def carry_out(self, domains: Domains) -> None:
        """What was judged before a budget ran out is kept, and may be enough for a verdict."""
        run, survey = self.run, self.survey
        # Labels that were asked for by an earlier command should all count.
        earlier = run.store.all(run.id, JudgedPairs)
        reached = {each.domain: len(each.comparisons) for each in earlier}
        prompts = {name: len(set(map(prompt_key, pairs))) for name, pairs in domains.items()}
        coverage = Coverage(prompts, survey.available, survey.grouped, survey.notices)
        afresh = (((), each) for each in (self.plan, coverage, Screening(), CheckExplanation()))
        run.store.put(run.id, [*afresh, *(((name,), JudgedPairs(name)) for name in domains)])
        if self.plan.identical:
            return
        small = too_small(prompts, self.plan.settings.tolerance)
        # The strictest level that the verdicts can come to use: a pool is one more test.
        alarm = alpha_for(len(domains) + (len(small) > 1))
        fewest = reached | {name: max(MOST_POOLED, reached.get(name, 0)) for name in small}
        if self.plan.settings.full:
            fewest = self.plan.sizes
        judged = [
            await self._judge_domain(name, pairs, alarm, fewest.get(name, 0))
            for name, pairs in domains.items()
        ]
        await self._screen()
        for each in judged:
            await self._measure_noise(each, domains[each.domain])
        if not run.is_dry:
            run.put(CheckExplanation(await self._explain()))

    async def _judge_domain(
        self, name: str, pairs: Sequence[AnswerPair], alarm: float, fewest: int
    ) -> JudgedPairs:
        run = self.run
        evidence = LossEvidence(self.plan.settings.tolerance, stored_labels(run.store), len(pairs))
        comparisons: list[PairVerdicts] = []
        run.progress.begin(f"Judging {name}", len(pairs))
        try:
            for group in batched(pairs, self.judge.concurrency, strict=False):
                for comparison in await together(map(self._compare, group)):
                    comparisons.append(comparison)
                    evidence.add(comparison)
                    run.progress.advance()
                    if len(comparisons) >= fewest and self._is_enough(evidence, alarm):
                        return JudgedPairs(name, tuple(comparisons))
            return JudgedPairs(name, tuple(comparisons))
        finally:
            changed = (pair for pair, each in zip(pairs, comparisons, strict=False) if each.move)
            judged = JudgedPairs(name, tuple(comparisons))
            run.store.put(run.id, [((name,), judged), *(((each.id,), each) for each in changed)])

    async def _compare(self, pair: AnswerPair) -> PairVerdicts:
        old = await self.judge.judge(self.plan.old, pair)
        new = await self.judge.judge(self.plan.new, pair)
        comparison = PairVerdicts(pair.id, old.verdict, new.verdict, pair.label, prompt_key(pair))
        self._compared[pair.id] = comparison
        return comparison

    async def _screen(self) -> None:
        """Look at every group of the domains that seem safe. Elsewhere it would settle nothing."""
        if not self.survey.groups:
            return
        safe = list(self.plan.sizes)
        if not self.run.is_dry:
            found = before_screening(self.run.store, self.run.id)
            safe = [each.domain for each in found if each.verdict == "safe"]
        groups = [
            (first_look(group.values), [pair for pair in pairs if pair.domain in safe])
            for group, pairs in self.survey.groups.items()
        ]
        while wanted := {pair.id: pair for each in groups for pair in self._next_of(*each)}:
            self.run.progress.begin("Screening groups", len(wanted))
            await for_each(wanted.values(), self._screen_one, self.judge.concurrency)

        screened, changed = [], {}
        for group, pairs in self.survey.groups.items():
            by_domain: dict[str, list[PairVerdicts]] = {}
            for pair in (pair for pair in pairs if pair.id in self._compared):
                # A copy in another group or domain may have another label.
                comparison = replace(self._compared[pair.id], label=pair.label)
                by_domain.setdefault(pair.domain, []).append(comparison)
                if comparison.move:
                    changed[pair.id,] = pair
            judged = tuple(JudgedPairs(name, tuple(each)) for name, each in by_domain.items())
            screened.append((group, judged))
        screening = Screening(tuple(safe), tuple(screened))
        self.run.store.put(self.run.id, [((), screening), *changed.items()])

    def _next_of(self, step: int, pairs: Sequence[AnswerPair]) -> list[AnswerPair]:
        """A group is followed for as long as more of it changes than the tolerance allows."""
        moves = [self._compared[pair.id].move for pair in pairs if pair.id in self._compared]
        calm = len(moves) - moves.count(0) <= self.plan.settings.tolerance * len(moves)
        more = max(step - len(moves), 0) if calm else step
        return [pair for pair in pairs if pair.id not in self._compared][:more]

    async def _screen_one(self, pair: AnswerPair) -> None:
        await self._compare(pair)
        self.run.progress.advance()

    def _is_enough(self, evidence: LossEvidence, alarm: float) -> bool:
        settings, alpha = self.plan.settings, alpha_for(len(self.plan.sizes))
        if evidence.safe(alpha):
            return True
        if evidence.unanswered >= max(_HOPELESSLY_UNANSWERED, evidence.judged / 2):
            return True
        # A real but small loss may yet be bounded under the tolerance.
        if evidence.drift_p_value <= alarm and (evidence.loss or 0) > settings.tolerance:
            return True
        return evidence.many_changes.won(alpha) and len(evidence.unlabelled) >= settings.batch

    async def _measure_noise(self, judged: JudgedPairs, pairs: Sequence[AnswerPair]) -> None:
        if not any(each.move for each in judged.comparisons):
            return
        sample = pairs[: min(_ASKED_AGAIN, len(judged.comparisons))]
        self.run.progress.begin(f"Asking again on {judged.domain}", len(sample))
        again = await together(self.judge.judge(self.plan.old, pair, 1) for pair in sample)
        self.run.progress.advance(len(sample))
        self.run.put(replace(judged, again=tuple(each.verdict for each in again)), judged.domain)

    async def _explain(self) -> tuple[BlamedEdit, ...]:
        domains = read_domains(self.run.store, self.run.id)
        drifted = [each for each in domains if each.verdict == "drift"]
        suspects = drifted or [each for each in domains if each.verdict == "undecided"]
        keys = ([each.key for each in domain.changes] for domain in suspects)
        changed = changed_pairs(self.run.store, self.run.id)
        in_turn = [changed[key] for key in chain.from_iterable(zip_longest(*keys)) if key]
        if not in_turn:
            return ()
        return await find_causes(self.judge, self.plan, in_turn, self.run.progress)
