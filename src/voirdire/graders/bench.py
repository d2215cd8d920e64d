"""What the graders of one run share."""

from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

from voirdire.core.budget import Budget
from voirdire.core.errors import VoirdireError, missing_extra
from voirdire.core.progress import SILENT, Progress
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.dry_run import DryRunEnded
from voirdire.models.spending import Ledger
from voirdire.store import Store
from voirdire.testing import Runner
from voirdire.testing.evidence_cache import EvidenceCache
from voirdire.testing.worker_pool import WorkerPool


class Bench:
    def __init__(
        self,
        store: Store,
        models: Sequence[Model],
        ledger: Ledger,
        resources: AsyncExitStack,
        runner: Runner,
    ) -> None:
        self.store = store
        self.ledger = ledger
        self.resources = resources
        """Closed when the run ends."""
        workers = resources.enter_context(WorkerPool(runner))
        threads = ThreadPoolExecutor(runner.slots)
        resources.callback(threads.shutdown, cancel_futures=True)
        self.evidence_cache = EvidenceCache(workers, store, threads)
        self.askers = [self.asker(model) for model in models]
        """One for each model that the user named."""

    def open_run(self, run: str, command: str, plan: object) -> None:
        """From here on it is the folder's latest, and what is spent is booked to it."""
        with self.store.transaction():
            self.store.open_run(run, command)
            self.store.put(run, [((), plan)])
        self.ledger.open(run)

    def asker(self, model: Model) -> Asker:
        """For a further model, such as one that rewords attacks."""
        self.resources.push_async_callback(model.aclose)
        return self.ledger.asker(model)


@asynccontextmanager
async def open_bench(
    store: Store,
    models: Sequence[Model],
    budget: Budget = Budget(),
    progress: Progress = SILENT,
    scheduler: str | None = None,
    *,
    provisional: bool = True,
) -> AsyncIterator[Bench]:
    """A `provisional` run that fails before its first answer gives way to the one before it."""
    async with AsyncExitStack() as resources:
        ledger = Ledger(store, budget, progress)
        if provisional:
            resources.enter_context(_giving_way_if_fruitless(store, ledger))
        resources.callback(ledger.close)
        runner = resources.enter_context(_runner(scheduler))
        yield Bench(store, models, ledger, resources, runner)
    if budget.dry_run:
        raise DryRunEnded(ledger.forecasts())


@contextmanager
def _giving_way_if_fruitless(store: Store, ledger: Ledger) -> Iterator[None]:
    earlier = store.runs()

    def give_way() -> bool:
        command = store.runs().get(ledger.run or "")
        displaced = [run for run in earlier if earlier[run] == command][-1:]
        if ledger.fruitful or displaced in ([], [ledger.run]):
            return False
        store.restore_runs(earlier)
        return True

    def telling(error: VoirdireError) -> VoirdireError:
        kept = f"No answer came, so {store.folder} still shows the earlier run, and not this one."
        return type(error)(error.message, fix=f"{error.fix}\n{kept}".strip())

    try:
        yield
    except BaseException as error:
        if give_way() and isinstance(error, VoirdireError):
            raise telling(error) from None
        raise
    if ledger.trouble and give_way():
        raise telling(ledger.trouble)


def _runner(scheduler: str | None) -> Runner:
    if not scheduler:
        return Runner()
    try:
        from voirdire.testing.cluster import ClusterRunner
    except ImportError as error:
        raise missing_extra("cluster", "A scheduler") from error
    return ClusterRunner(scheduler)
