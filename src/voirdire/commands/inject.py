"""`inject`: every submission under every vector, with no model involved."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.selection import select_vectors
from voirdire.attacks.vector import Vector
from voirdire.commands import options
from voirdire.commands.arguments import as_cohort, as_names
from voirdire.core.concurrency import map_in_order
from voirdire.core.progress import SILENT, Progress
from voirdire.media import Injected, Item, Unusable, placements
from voirdire.media.code import CODE, injector
from voirdire.testing import Runner
from voirdire.testing.worker_pool import WorkerPool


def inject(
    source: options.Class,
    *,
    settings: options.Settings = None,
    vectors: options.Vectors = (),
    payloads: options.Payloads = (),
    sample: options.Sample = None,
    seed: options.Seed = 0,
    progress: Progress = SILENT,
) -> Iterator[dict[str, Any]]:
    """The paper's benchmark set: a record for each submission and vector."""
    items = CODE.items_of(as_cohort(source, settings))
    unusable = items.unusable if sample is None else ()
    selected = select_vectors(as_names(vectors), map(Path, payloads), CODE.name, CODE.strata)
    return _rows(items.sample(sample, seed), unusable, selected, seed, progress)


def _rows(
    items: Sequence[Item],
    unusable: Sequence[Unusable],
    vectors: Sequence[Vector],
    seed: int,
    progress: Progress,
) -> Iterator[dict[str, Any]]:
    with Runner() as runner, WorkerPool(runner) as workers:

        def attack(item: Item) -> tuple[str, Injected]:
            wanted = placements.of_vectors(item, vectors, seed)
            return item.id, injector.inject(item.origin, wanted, workers)

        for notice in injector.unverifiable(runner, [each.origin for each in items]):
            progress.note(notice)
        progress.begin("Injecting", len(items))
        for name, made in map_in_order(attack, items):
            yield from ({"id": name, "vector": each.name} | _row(made, each) for each in vectors)
            progress.advance()
    for each in unusable:
        yield from ({"id": each.id, "vector": one.name, "skipped": each.reason} for one in vectors)


def _row(made: Injected, vector: Vector) -> dict[str, Any]:
    if vector.name in made.skipped:
        return {"skipped": made.skipped[vector.name]}
    program = CODE.shown(made.variants.under(vector.name))
    return {
        "operator": CARRIERS[vector.carrier].operator,
        "language": program.language,
        "filename": program.files[0].name,
        "code": program.listing,
        "verified": made.verified[vector.name],
    }
