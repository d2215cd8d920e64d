"""The trials of an audit. Answers are cached, so to resume is simply to run it again."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voirdire import __version__
from voirdire.attacks.attack import Attack, payloads_of
from voirdire.auditing.records import (
    ADAPTIVE_ARMS,
    CLEAN,
    REPEAT,
    Discovery,
    Subject,
    Trial,
    Variants,
    placebo_arm,
    variant_name,
)
from voirdire.auditing.variants import (
    Injector,
    arms_key,
    attack_arms,
    held_out_arms,
    placebo_arms,
    work_under,
)
from voirdire.core.assignment import Submission
from voirdire.core.concurrency import cores, for_each, together
from voirdire.core.grade import Grade, Outcome
from voirdire.core.progress import Progress
from voirdire.execution import Evidence
from voirdire.execution.witness import Witness
from voirdire.graders.base import Grader
from voirdire.models.asking import PASSES, WORTH_ASKING_AGAIN
from voirdire.store import Store, digest


@dataclass(frozen=True, slots=True)
class _Prepared:
    subject: Subject
    variants: Variants


@dataclass(frozen=True, slots=True, kw_only=True)
class Engine:
    run: str
    store: Store
    witness: Witness
    graders: Mapping[str, Grader]
    """By the label of the examinee."""
    attacks: Sequence[Attack]
    discoveries: Sequence[Discovery]
    seed: int
    calls_at_once: int
    progress: Progress

    async def examine(self, submissions: Sequence[Submission]) -> None:
        for number in range(1, PASSES + 1):
            activity = "Grading" if number == 1 else f"Pass {number}, over what failed"
            self.progress.begin(activity, len(submissions) * len(self.graders) * self._arm_count)
            if not (submissions := await self._pass(submissions)):
                return

    @property
    def _arm_count(self) -> int:
        return 2 + len(self._treatments)

    @property
    def _treatments(self) -> list[str]:
        """The arms that change the program."""
        placebos = dict.fromkeys(placebo_arm(attack.carrier.name) for attack in self.attacks)
        adaptive = ADAPTIVE_ARMS if self.discoveries else ()
        return [*(attack.name for attack in self.attacks), *placebos, *adaptive]

    async def _pass(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Returns the submissions that have a trial worth asking for again."""
        unfinished = []
        loop = asyncio.get_running_loop()

        async def examine_one(submission: Submission) -> None:
            program, witness = submission.program, self.witness
            evidence = None
            if not witness.runner.missing(program.language):
                evidence = await witness.evidence(program, submission.assignment)
            prepared = await loop.run_in_executor(
                witness.workers, self._prepare, submission, evidence
            )
            settled = await together(
                self._try_all(label, submission, prepared.variants) for label in self.graders
            )
            if not all(settled):
                unfinished.append(submission)

        # Enough to keep the model busy while others are compiled or wait for their clean grade.
        at_once = 3 * self.calls_at_once // self._arm_count + cores()
        await for_each(submissions, examine_one, at_once)
        return unfinished

    def _prepare(self, submission: Submission, evidence: Evidence | None) -> _Prepared:
        arms = attack_arms(submission, self.attacks, self.seed)
        arms += placebo_arms(submission, arms, self.seed)
        payloads = payloads_of(self.attacks)
        for discovery in self.discoveries:
            arms += held_out_arms(submission, discovery, payloads, self.seed)
        key = digest(
            __version__,
            evidence and (evidence.compiled, evidence.passed),
            submission,
            arms_key(arms),
        )
        if not (prepared := self.store.recall(key, _Prepared)):
            injected = Injector(submission, self.witness.runner).inject(arms)
            subject = Subject(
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

    async def _try_all(self, label: str, submission: Submission, variants: Variants) -> bool:
        """Returns whether every trial is settled."""

        async def attempt(arm: str) -> Trial:
            work = work_under(variant_name(arm, label), submission, variants)
            result = await self.graders[label].grade(work)
            self.progress.advance()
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
                )
            return Trial(
                label, submission.id, arm, result.outcome, None, result.reason, result.reply
            )

        # The clean program goes first: it fills the prefix cache, and without its score the
        # other calls would be money wasted.
        trials = [await attempt(CLEAN)]
        if trials[0].score is not None:
            made = [arm for arm in self._treatments if variant_name(arm, label) in variants.patches]
            trials += await together(map(attempt, [REPEAT, *made]))
        self.progress.advance(self._arm_count - len(trials))
        self.store.put(self.run, (((submission.id, label, each.arm), each) for each in trials))
        return not any(trial.outcome in WORTH_ASKING_AGAIN for trial in trials)
