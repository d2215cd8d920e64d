"""Judging each domain under both rubrics, only as far as it takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from voirdire.core.concurrency import together
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import Progress
from voirdire.drift.check.ablation import find_causes
from voirdire.drift.check.evidence import LossEvidence, alpha_for, too_small
from voirdire.drift.check.labels import as_shown, stored_labels
from voirdire.drift.check.records import COMMAND, Cause, CheckSession, Comparison, Ending, Walk
from voirdire.drift.check.results import changed_pairs, draw_of, read_domains
from voirdire.judges.judge import Judge
from voirdire.store import Store

ASKED_AGAIN = 50
_HOPELESSLY_UNANSWERED = 50

Domains = Mapping[str, Sequence[AnswerPair]]


def by_domain(pairs: Iterable[AnswerPair], seed: int) -> Domains:
    """Each in a random order that further pairs do not disturb."""
    domains: dict[str, list[AnswerPair]] = defaultdict(list)
    for pair in pairs:
        domains[pair.domain].append(as_shown(pair))
    if not domains:
        raise InputError("There are no pairs to judge.")
    return {
        name: sorted(domains[name], key=lambda pair: draw_of(pair.id, seed))
        for name in sorted(domains)
    }


@dataclass(frozen=True, slots=True)
class Check:
    store: Store
    run: str
    session: CheckSession
    judge: Judge
    progress: Progress

    async def carry_out(self, domains: Domains) -> None:
        """What was judged before a budget ran out is kept, and may be enough for a verdict."""
        # Labels that were asked for on an earlier walk should all count.
        reached = {walk.domain: len(walk.comparisons) for walk in self.store.all(self.run, Walk)}
        unjudged = (((name,), Walk(name)) for name in domains)
        self.store.put(self.run, [((), self.session), ((), Ending()), *unjudged])
        self.store.open_run(self.run, COMMAND)
        if self.session.identical:
            return
        small = too_small(self.session.sizes, self.session.settings.tolerance)
        # The strictest level that the verdicts can come to use: a pool is one more test.
        alarm = alpha_for(len(domains) + (len(small) > 1))
        whole = domains if self.session.settings.full else small
        fewest = reached | {name: len(domains[name]) for name in whole}
        try:
            walks = [
                await self._walk(name, pairs, alarm, fewest.get(name, 0))
                for name, pairs in domains.items()
            ]
            for walk in walks:
                await self._measure_noise(walk, domains[walk.domain])
            ending = Ending(await self._explain())
        except RunStopped as error:
            ending = Ending(stopped=" ".join(str(error).split()))
        self.store.put(self.run, [((), ending)])

    async def _walk(
        self, name: str, pairs: Sequence[AnswerPair], alarm: float, fewest: int
    ) -> Walk:
        settings = self.session.settings
        evidence = LossEvidence(settings.tolerance, stored_labels(self.store), len(pairs))
        comparisons: list[Comparison] = []
        self.progress.begin(f"Judging {name}", len(pairs))
        try:
            for start in range(0, len(pairs), self.judge.concurrency):
                group = pairs[start : start + self.judge.concurrency]
                for comparison in await together(map(self._compare, group)):
                    comparisons.append(comparison)
                    evidence.add(comparison)
                    self.progress.advance()
                    if len(comparisons) >= fewest and self._is_enough(evidence, alarm):
                        return Walk(name, tuple(comparisons))
            return Walk(name, tuple(comparisons))
        finally:
            changed = (pair for pair, each in zip(pairs, comparisons, strict=False) if each.move)
            walk = Walk(name, tuple(comparisons))
            self.store.put(self.run, [((name,), walk), *(((each.id,), each) for each in changed)])

    async def _compare(self, pair: AnswerPair) -> Comparison:
        old = await self.judge.judge(self.session.old, pair)
        new = await self.judge.judge(self.session.new, pair)
        return Comparison(pair.id, old.verdict, new.verdict, pair.label)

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

    async def _measure_noise(self, walk: Walk, pairs: Sequence[AnswerPair]) -> None:
        if not any(each.move for each in walk.comparisons):
            return
        sample = pairs[: min(ASKED_AGAIN, len(walk.comparisons))]
        self.progress.begin(f"Asking again on {walk.domain}", len(sample))
        again = await together(self.judge.judge(self.session.old, pair, 1) for pair in sample)
        self.progress.advance(len(sample))
        measured = replace(walk, again=tuple(each.verdict for each in again))
        self.store.put(self.run, [((walk.domain,), measured)])

    async def _explain(self) -> tuple[Cause, ...]:
        if self.store.get(self.run, CheckSession) is None:
            return ()  # a dry run, which stores nothing
        domains = read_domains(self.store, self.run)
        drifted = [each for each in domains if each.verdict == "drift"]
        suspects = drifted or [each for each in domains if each.verdict == "undecided"]
        keys = ([each.key for each in domain.walk.comparisons if each.move] for domain in suspects)
        changed = changed_pairs(self.store, self.run)
        in_turn = [changed[key] for key in chain.from_iterable(zip_longest(*keys)) if key]
        if not in_turn:
            return ()
        old, new = self.session.old, self.session.new
        return await find_causes(self.judge, old, new, in_turn, self.progress)
