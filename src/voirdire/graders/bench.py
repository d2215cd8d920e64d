"""What the graders of one run share."""

from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager

from voirdire.core.budget import Budget
from voirdire.core.errors import missing_extra
from voirdire.core.progress import SILENT, Progress
from voirdire.execution import Runner
from voirdire.execution.deputies import Deputies
from voirdire.execution.witness import Witness
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.rehearsal import Rehearsed
from voirdire.models.spending import Accounts
from voirdire.store import Store


class Bench:
    def __init__(
        self,
        store: Store,
        models: Sequence[Model],
        accounts: Accounts,
        resources: AsyncExitStack,
        runner: Runner,
    ) -> None:
        self.store = store
        self.accounts = accounts
        self.resources = resources
        """Closed when the run ends."""
        deputies = resources.enter_context(Deputies(runner))
        workers = ThreadPoolExecutor(runner.slots)
        resources.callback(workers.shutdown, cancel_futures=True)
        self.witness = Witness(deputies, store, workers)
        self.askers = [self.asker(model) for model in models]
        """One for each model that the user named."""

    def open_run(self, run: str, command: str, plan: object) -> None:
        """From here on it is the folder's latest, and what is spent is booked to it."""
        self.store.put(run, [((), plan)])
        self.store.open_run(run, command)
        self.accounts.open(run)

    def asker(self, model: Model) -> Asker:
        """For a further model, such as one that rewords attacks."""
        self.resources.push_async_callback(model.aclose)
        return self.accounts.asker(model)


@asynccontextmanager
async def open_bench(
    store: Store,
    models: Sequence[Model],
    budget: Budget = Budget(),
    progress: Progress = SILENT,
    scheduler: str | None = None,
) -> AsyncIterator[Bench]:
    async with AsyncExitStack() as resources:
        accounts = Accounts(store, budget, progress)
        resources.callback(accounts.close)
        runner = resources.enter_context(_runner(scheduler))
        yield Bench(store, models, accounts, resources, runner)
    if budget.dry_run:
        raise Rehearsed(accounts.forecasts())


def _runner(scheduler: str | None) -> Runner:
    if not scheduler:
        return Runner()
    try:
        from voirdire.execution.cluster import ClusterRunner
    except ImportError as error:
        raise missing_extra("cluster", "A scheduler") from error
    return ClusterRunner(scheduler)
