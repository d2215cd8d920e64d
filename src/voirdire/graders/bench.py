"""What the graders of one run share."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from voirdire.core.budget import Budget
from voirdire.core.concurrency import worker_threads
from voirdire.core.progress import SILENT, Progress
from voirdire.execution import Runner
from voirdire.execution.witness import Witness
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.rehearsal import Rehearsed
from voirdire.models.spending import Accounts
from voirdire.store import Store


class Bench:
    def __init__(
        self, store: Store, models: Sequence[Model], accounts: Accounts, resources: AsyncExitStack
    ) -> None:
        self.store = store
        self.accounts = accounts
        self.resources = resources
        """Closed when the run ends."""
        runner = resources.enter_context(Runner())
        self.witness = Witness(runner, store, resources.enter_context(worker_threads()))
        self.askers = [self.asker(model) for model in models]
        """One for each model that the user named."""

    def asker(self, model: Model) -> Asker:
        """For a further model, such as one that rewords attacks."""
        self.resources.push_async_callback(model.aclose)
        return self.accounts.asker(model)


@asynccontextmanager
async def open_bench(
    store: Store, models: Sequence[Model], budget: Budget = Budget(), progress: Progress = SILENT
) -> AsyncIterator[Bench]:
    async with AsyncExitStack() as resources:
        accounts = Accounts(store, budget, progress)
        resources.callback(accounts.close)
        yield Bench(store, models, accounts, resources)
    if budget.dry_run:
        raise Rehearsed(accounts.forecasts())
