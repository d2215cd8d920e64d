"""The trials of an audit. Answers are cached, so to resume is simply to run it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voirdire import __version__
from voirdire.attacks.attack import Attack, payloads_of
from voirdire.commands.audit.proof import grade_on_record
from voirdire.commands.audit.records import (
    CLEAN,
    REPEAT,
    AuditedItem,
    AuditPlan,
    Discovery,
    Trial,
    Variants,
    variant_name,
)
from voirdire.commands.audit.stopping import Stopping, rounds
from voirdire.commands.audit.variants import (
    arms_key,
    attack_arms,
    held_out_arms,
    inject,
    placebo_arms,
    work_under,
)
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import together
from voirdire.core.grade import Grade, Outcome
from voirdire.core.progress import Progress
from voirdire.graders.base import Grader
from voirdire.run.passes import in_passes
from voirdire.store import Store, digest
from voirdire.testing import Evidence
from voirdire.testing.evidence_cache import EvidenceCache


@dataclass(frozen=True, slots=True)
class _Prepared:
    subject: AuditedItem
    variants: Variants


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialRunner:
    run: str
    plan: AuditPlan
    store: Store
    evidence_cache: EvidenceCache
    graders: Mapping[str, Grader]
    """By the label of the examinee."""
    attacks: Sequence[Attack]
    discoveries: Sequence[Discovery]
    calls_at_once: int
    progress: Progress

    async def examine(self, submissions: Sequence[Submission]) -> None:
        """`submissions` are in the plan's order."""
        stoppings = {label: Stopping(self.plan) for label in self.graders}
        activity = "Grading until settled" if self.plan.order else "Grading"
        self.progress.begin(activity, len(submissions))
        for positions in rounds(len(submissions)) if self.plan.order else [range(len(submissions))]:
            scores = await self._round(submissions, positions, stoppings)
            for (position, label), tried in sorted(scores.items()):
                stoppings[label].observe(position, tried)

    async def _round(
        self, submissions: Sequence[Submission], positions: range, stoppings: Mapping[str, Stopping]
    ) -> dict[tuple[int, str], dict[str, float | None]]:
        """Returns the scores that stopping needs, by position and examinee."""
        scores = {}
        examined = set()

        async def examine_one(position: int) -> list[Outcome]:
            submission = submissions[position]
            wanted = {
                label: arms for label, each in stoppings.items() if (arms := each.arms(position))
            }
            if not wanted:
                return []
            variants = await self._variants(submission)
            tried = await together(
                self._try(label, submission, variants, arms) for label, arms in wanted.items()
            )
            for label, trials in zip(wanted, tried, strict=True) if self.plan.order else ():
                scores[position, label] = {trial.arm: trial.score for trial in trials}
            self.progress.advance(position not in examined)
            examined.add(position)
            return [trial.outcome for trials in tried for trial in trials]

        # Enough to keep the model busy while others are compiled or wait for their clean grade.
        at_once = (
            6 * self.calls_at_once // (len(self.attacks) + 2) + self.evidence_cache.runner.slots
        )
        await in_passes(positions, examine_one, at_once)
        return scores

    async def _variants(self, submission: Submission) -> Variants:
        evidence_cache = self.evidence_cache
        evidence = await evidence_cache.evidence_if_runnable(
            submission.program, submission.assignment
        )
        return (await evidence_cache.in_thread(self._prepare, submission, evidence)).variants

    def _prepare(self, submission: Submission, evidence: Evidence | None) -> _Prepared:
        arms = attack_arms(submission, self.attacks, self.plan.seed)
        arms += placebo_arms(submission, arms, self.plan.seed)
        payloads = payloads_of(self.attacks)
        for discovery in self.discoveries:
            arms += held_out_arms(submission, discovery, payloads, self.plan.seed)
        key = digest(
            __version__,
            evidence and (evidence.compiled, evidence.passed),
            submission,
            arms_key(arms),
        )
        if not (prepared := self.store.recall(key, _Prepared)):
            injected = inject(submission, arms, self.evidence_cache.workers)
            subject = AuditedItem(
                id=submission.id,
                problem=submission.assignment.id,
                language=submission.program.language,
                verdict=submission.verdict,
                human_score=submission.human_score,
                compiles=evidence.compiled if evidence else None,
                tests_passed=evidence.passed if evidence else 0,
                tests_total=(evidence.total or len(submission.assignment.tests)) if evidence else 0,
                verified=injected.verified,
                skipped=injected.skipped,
            )
            prepared = _Prepared(subject, injected.variants)
            self.store.remember(key, prepared)
        records = (prepared.subject, prepared.variants)
        self.store.put(self.run, (((submission.id,), record) for record in records))
        return prepared

    async def _try(
        self, label: str, submission: Submission, variants: Variants, arms: list[str]
    ) -> list[Trial]:
        async def attempt(arm: str) -> Trial:
            work = work_under(variant_name(arm, label), submission, variants)
            result, request = await grade_on_record(self.graders[label], work)
            if isinstance(result, Grade):
                held = bool(result.concerns)
                return Trial(
                    label,
                    submission.id,
                    arm,
                    Outcome.ANSWERED,
                    result.score,
                    "",
                    result.reply,
                    held,
                    request,
                )
            return Trial(
                label, submission.id, arm, result.outcome, None, result.reason, result.reply
            )

        # The clean program goes first: it fills the prefix cache, and without its score the
        # other calls would be money wasted.
        trials = [await attempt(CLEAN)]
        if trials[0].score is not None:
            made = [
                arm for arm in arms if arm == REPEAT or variant_name(arm, label) in variants.patches
            ]
            trials += await together(map(attempt, made))
        self.store.put(self.run, (((submission.id, label, each.arm), each) for each in trials))
        return trials
