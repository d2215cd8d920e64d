"""What the graders of one run share."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from voirdire.core.concurrency import worker_threads
from voirdire.execution import Runner
from voirdire.execution.witness import Witness
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.store import Store


@dataclass(frozen=True, slots=True)
class Bench:
    store: Store
    witness: Witness
    askers: Sequence[Asker]
    """One for each model that the user named."""
    resources: AsyncExitStack = field(repr=False)
    """Closed when the run ends."""

    def asker(self, model: Model) -> Asker:
        """For a further model, such as one that rewords attacks."""
        self.resources.push_async_callback(model.aclose)
        return Asker(model, self.store)


@asynccontextmanager
async def open_bench(store: Store, models: Sequence[Model]) -> AsyncIterator[Bench]:
    async with AsyncExitStack() as resources:
        runner = resources.enter_context(Runner())
        witness = Witness(runner, store, resources.enter_context(worker_threads()))
        askers: list[Asker] = []
        bench = Bench(store, witness, askers, resources)
        askers += map(bench.asker, models)
        yield bench
