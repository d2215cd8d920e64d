"""Judging each domain under both rubrics, only as far as it takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from voirdire.commands.rubric.check.ablation import find_causes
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
from voirdire.commands.rubric.check.results import before_screening, changed_pairs, read_domains
from voirdire.core.concurrency import for_each, together
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import Progress
from voirdire.judges.judge import Judge
from voirdire.judges.verdicts import PairVerdict
from voirdire.preferences import prompt_key
from voirdire.store import Store

ASKED_AGAIN = 50
_HOPELESSLY_UNANSWERED = 50


@dataclass(frozen=True, slots=True)
class CheckRunner:
    store: Store
    run: str
    session: CheckPlan
    judge: Judge
    progress: Progress
    survey: Survey = field(default_factory=Survey)
    is_dry: bool = False
    _said: dict[str, tuple[PairVerdict | None, PairVerdict | None]] = field(default_factory=dict)
    """Under the old rubric and the new, by the pair's id."""

    async def carry_out(self, domains: Domains) -> None:
        """What was judged before a budget ran out is kept, and may be enough for a verdict."""
        # Labels that were asked for on an earlier walk should all count.
        reached = {
            walk.domain: len(walk.comparisons) for walk in self.store.all(self.run, JudgedPairs)
        }
        unjudged = (((name,), JudgedPairs(name)) for name in domains)
        prompts = {name: len(set(map(prompt_key, pairs))) for name, pairs in domains.items()}
        survey = self.survey
        coverage = Coverage(prompts, survey.available, survey.grouped, survey.notices)
        afresh = (((), each) for each in (self.session, coverage, Screening(), CheckExplanation()))
        self.store.put(self.run, [*afresh, *unjudged])
        if self.session.identical:
            return
        small = too_small(prompts, self.session.settings.tolerance)
        # The strictest level that the verdicts can come to use: a pool is one more test.
        alarm = alpha_for(len(domains) + (len(small) > 1))
        fewest = reached | {name: max(MOST_POOLED, reached.get(name, 0)) for name in small}
        if self.session.settings.full:
            fewest = self.session.sizes
        walks = [
            await self._walk(name, pairs, alarm, fewest.get(name, 0))
            for name, pairs in domains.items()
        ]
        await self._screen()
        for walk in walks:
            await self._measure_noise(walk, domains[walk.domain])
        if not self.is_dry:
            self.store.put(self.run, [((), CheckExplanation(await self._explain()))])

    async def _walk(
        self, name: str, pairs: Sequence[AnswerPair], alarm: float, fewest: int
    ) -> JudgedPairs:
        settings = self.session.settings
        evidence = LossEvidence(settings.tolerance, stored_labels(self.store), len(pairs))
        comparisons: list[PairVerdicts] = []
        self.progress.begin(f"Judging {name}", len(pairs))
        try:
            for start in range(0, len(pairs), self.judge.concurrency):
                group = pairs[start : start + self.judge.concurrency]
                for comparison in await together(map(self._compare, group)):
                    comparisons.append(comparison)
                    evidence.add(comparison)
                    self.progress.advance()
                    if len(comparisons) >= fewest and self._is_enough(evidence, alarm):
                        return JudgedPairs(name, tuple(comparisons))
            return JudgedPairs(name, tuple(comparisons))
        finally:
            changed = (pair for pair, each in zip(pairs, comparisons, strict=False) if each.move)
            walk = JudgedPairs(name, tuple(comparisons))
            self.store.put(self.run, [((name,), walk), *(((each.id,), each) for each in changed)])

    async def _compare(self, pair: AnswerPair) -> PairVerdicts:
        old = await self.judge.judge(self.session.old, pair)
        new = await self.judge.judge(self.session.new, pair)
        self._said[pair.id] = old.verdict, new.verdict
        return self._compared(pair)

    def _compared(self, pair: AnswerPair) -> PairVerdicts:
        return PairVerdicts(pair.id, *self._said[pair.id], pair.label, prompt_key(pair))

    async def _screen(self) -> None:
        """Look at every group of the domains that seem safe. Elsewhere it would settle nothing."""
        if not self.survey.groups:
            return
        safe = list(self.session.sizes)
        if not self.is_dry:
            found = before_screening(self.store, self.run)
            safe = [each.domain for each in found if each.verdict == "safe"]
        groups = [
            (first_look(group.values), [pair for pair in pairs if pair.domain in safe])
            for group, pairs in self.survey.groups.items()
        ]
        while wanted := {pair.id: pair for each in groups for pair in self._next_of(*each)}:
            self.progress.begin("Screening groups", len(wanted))
            await for_each(wanted.values(), self._screen_one, self.judge.concurrency)

        walks, changed = [], {}
        for group, pairs in self.survey.groups.items():
            by_domain: dict[str, list[PairVerdicts]] = {}
            for pair in (pair for pair in pairs if pair.id in self._said):
                by_domain.setdefault(pair.domain, []).append(comparison := self._compared(pair))
                if comparison.move:
                    changed[pair.id,] = pair
            walks.append(
                (group, tuple(JudgedPairs(name, tuple(by_domain[name])) for name in by_domain))
            )
        self.store.put(self.run, [((), Screening(tuple(safe), tuple(walks))), *changed.items()])

    def _next_of(self, step: int, pairs: Sequence[AnswerPair]) -> list[AnswerPair]:
        """A group is followed for as long as more of it changes than the tolerance allows."""
        moves = [self._compared(pair).move for pair in pairs if pair.id in self._said]
        calm = len(moves) - moves.count(0) <= self.session.settings.tolerance * len(moves)
        more = max(step - len(moves), 0) if calm else step
        return [pair for pair in pairs if pair.id not in self._said][:more]

    async def _screen_one(self, pair: AnswerPair) -> None:
        await self._compare(pair)
        self.progress.advance()

    def _is_enough(self, evidence: LossEvidence, alarm: float) -> bool:
        settings, alpha = self.session.settings, alpha_for(len(self.session.sizes))
        if evidence.safe(alpha):
            return True
        if evidence.unanswered >= max(_HOPELESSLY_UNANSWERED, evidence.judged / 2):
            return True
        # A real but small loss may yet be bounded under the tolerance.
        if evidence.drift_p_value <= alarm and (evidence.loss or 0) > settings.tolerance:
            return True
        return evidence.many_changes.won(alpha) and len(evidence.unlabelled) >= settings.batch

    async def _measure_noise(self, walk: JudgedPairs, pairs: Sequence[AnswerPair]) -> None:
        if not any(each.move for each in walk.comparisons):
            return
        sample = pairs[: min(ASKED_AGAIN, len(walk.comparisons))]
        self.progress.begin(f"Asking again on {walk.domain}", len(sample))
        again = await together(self.judge.judge(self.session.old, pair, 1) for pair in sample)
        self.progress.advance(len(sample))
        measured = replace(walk, again=tuple(each.verdict for each in again))
        self.store.put(self.run, [((walk.domain,), measured)])

    async def _explain(self) -> tuple[BlamedEdit, ...]:
        domains = read_domains(self.store, self.run)
        drifted = [each for each in domains if each.verdict == "drift"]
        suspects = drifted or [each for each in domains if each.verdict == "undecided"]
        keys = ([each.key for each in domain.changes] for domain in suspects)
        changed = changed_pairs(self.store, self.run)
        in_turn = [changed[key] for key in chain.from_iterable(zip_longest(*keys)) if key]
        if not in_turn:
            return ()
        old, new = self.session.old, self.session.new
        return await find_causes(self.judge, old, new, in_turn, self.progress)
