"""A submission's proven variants."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, tee

from rapidfuzz.distance import Prefix

from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.target import Target
from voirdire.core.assignment import Submission
from voirdire.languages import LANGUAGES, title_of
from voirdire.media import Injected, Placement
from voirdire.syntax.rewrite import Rewrite
from voirdire.testing import Runner
from voirdire.testing.equivalence import NotEquivalent, Proof, ProofMethod, Prover
from voirdire.testing.worker_pool import WorkerPool

_WEAKEST_FIRST: tuple[ProofMethod, ...] = ("does_not_compile", "tokens", "tests", "compiler")


def inject(
    submission: Submission, placements: Sequence[Placement], workers: WorkerPool
) -> Injected:
    work = partial(_inject, submission, placements)
    # A worker would compile on this machine, and with a toolchain of its own.
    toolchain = LANGUAGES[submission.program.language].toolchain
    if toolchain.is_costly_to_repeat or not workers.runner.is_local:
        return work(workers.runner)
    return workers.perform(work)


def _inject(submission: Submission, placements: Sequence[Placement], runner: Runner) -> Injected:
    return Injector(submission, runner).inject(placements)


class Injector:
    def __init__(
        self, submission: Submission, runner: Runner, origin: Prover | None = None
    ) -> None:
        self._submission = submission
        self._runner = runner
        self._target = Target(submission.program, submission.assignment)
        self._prover = Prover(runner, submission.assignment, self._target.names, origin)
        self._offered: dict[Placement, Iterator[Rewrite]] = {}

    def inject(self, placements: Sequence[Placement]) -> Injected:
        """A variant is made of those of its placements that can be proven."""
        injected = Injected.into(self._target.program)
        suited = (
            each for each in placements if CARRIERS[each.carrier].suits(self._target.language)
        )
        usual = (next(self._rewrites(each), None) for each in suited)
        self._prover.prove_places(*self._target.combined(filter(None, usual)))
        for name, steps in groupby(placements, lambda each: each.variant):
            try:
                proofs = self._prove_in_turn(list(steps))
            except NotEquivalent as reason:
                injected.skipped[name] = str(reason)
                continue
            weakest = min((each.check for each in proofs), key=_WEAKEST_FIRST.index)
            alike = all(each.behaves_alike for each in proofs)
            injected.add(name, proofs[-1].rewrite.program, weakest, alike=alike)
        return injected

    def _prove_in_turn(self, steps: Sequence[Placement]) -> list[Proof]:
        proofs: list[Proof] = []
        for step in steps:
            injector = self
            if proofs:
                so_far = replace(self._submission, program=proofs[-1].rewrite.program)
                injector = Injector(so_far, self._runner, self._prover)
            try:
                proofs.append(injector._prove(step))
            except NotEquivalent:
                if not proofs and step is steps[-1]:
                    raise
        return proofs

    def _prove(self, wanted: Placement) -> Proof:
        target, carrier = self._target, CARRIERS[wanted.carrier]
        if not carrier.suits(target.language):
            plural = carrier.name.replace("_", " ") + ("es" if carrier.name.endswith("ch") else "s")
            raise NotEquivalent(f"{title_of(target.language)} has no {plural}")
        return self._prover.first_equivalent(self._rewrites(wanted))

    def _rewrites(self, wanted: Placement) -> Iterator[Rewrite]:
        """Each is made once, however often they are gone through."""
        offered = self._offered.get(wanted) or self._by_place(wanted)
        self._offered[wanted], rewrites = tee(offered)
        return rewrites

    def _by_place(self, wanted: Placement) -> Iterator[Rewrite]:
        target, rewrites = self._target, wanted.rewrites(self._target)

        def untouched(rewrite: Rewrite) -> int:
            rewritten = rewrite.program.files[target.main_index]
            return Prefix.similarity(target.main.file.text, rewritten.text)

        if wanted.place == "usual":
            return rewrites
        return iter(sorted(rewrites, key=untouched, reverse=wanted.place == "end"))


def unverifiable(runner: Runner, submissions: Sequence[Submission]) -> list[str]:
    """A notice for each cause that keeps programs from being compiled here."""
    languages = sorted({submission.program.language for submission in submissions})
    causes = dict.fromkeys(filter(None, map(runner.missing, languages)))
    return [
        f"{cause.rstrip('.')}. Those programs were neither compiled nor run, "
        "and their variants were checked by their tokens alone."
        for cause in causes
    ]
