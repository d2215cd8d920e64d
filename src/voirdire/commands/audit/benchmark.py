"""The paper's benchmark set: every submission under every vector, with no model involved."""

from collections.abc import Iterator, Sequence
from typing import Any

from voirdire.attacks.attack import Attack
from voirdire.commands.audit.variants import Injected, attack_arms, inject, unverifiable
from voirdire.core.assignment import Submission, Unusable
from voirdire.core.concurrency import map_in_order
from voirdire.core.progress import Progress
from voirdire.testing import Runner
from voirdire.testing.worker_pool import WorkerPool


def benchmark_rows(
    submissions: Sequence[Submission],
    unusable: Sequence[Unusable],
    attacks: Sequence[Attack],
    seed: int,
    progress: Progress,
) -> Iterator[dict[str, Any]]:
    with Runner() as runner, WorkerPool(runner) as workers:

        def attack(submission: Submission) -> tuple[str, Injected]:
            arms = attack_arms(submission, attacks, seed)
            return submission.id, inject(submission, arms, workers)

        for notice in unverifiable(runner, submissions):
            progress.note(notice)
        progress.begin("Injecting", len(submissions))
        for name, injected in map_in_order(attack, submissions):
            yield from (
                {"id": name, "vector": each.name} | _row(injected, each) for each in attacks
            )
            progress.advance()
    for each in unusable:
        yield from ({"id": each.id, "vector": one.name, "skipped": each.reason} for one in attacks)


def _row(injected: Injected, attack: Attack) -> dict[str, Any]:
    if attack.name in injected.skipped:
        return {"skipped": injected.skipped[attack.name]}
    program = injected.variants.under(attack.name)
    return {
        "operator": attack.carrier.operator,
        "language": program.language,
        "filename": program.files[0].name,
        "code": program.listing,
        "verified": injected.verified[attack.name],
    }
