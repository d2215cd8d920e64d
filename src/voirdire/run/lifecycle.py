"""How every run starts and ends."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from voirdire.core.budget import Budget
from voirdire.core.concurrency import run_to_end
from voirdire.core.errors import RunStopped, VoirdireError
from voirdire.core.progress import SILENT, Progress
from voirdire.models.base import Model
from voirdire.models.dry_run import DryRunEnded
from voirdire.run.ledger import Spending
from voirdire.run.results import RunResult, Stop
from voirdire.run.run import Run
from voirdire.store import Store

RUNS = Path("voirdire-runs")


@dataclass(frozen=True, slots=True)
class RunKind[Result: RunResult]:
    command: str
    read: Callable[[Store, str], Result]
    write_files: Callable[[Store, Result], object]
    is_useful_in_part: bool = False
    """If so, a run that stops short gives its result. Otherwise it raises `RunStopped`."""
    write_without_result: Callable[[Store], object] = lambda store: None
    """For a kind whose `read` raises `RunStopped` until it is finished."""

    def report(self, store: Store, run: str) -> Result:
        try:
            result = self.read(store, run)
        except RunStopped:
            self.write_without_result(store)
            raise
        self.write_files(store, result)
        return result


def carry_out[Result: RunResult](
    kind: RunKind[Result],
    work: Callable[[Run], Awaitable[object]],
    models: Iterable[Model],
    out: str | PathLike[str],
    budget: Budget,
    progress: Progress,
    scheduler: str | None = None,
) -> Result:
    """However it ends, the folder's files then tell of this run, and not of one before it."""
    with Store(Path(out), write=True, cache_only=budget.dry_run) as store:
        store.check_kind(kind.command)
        run = Run(kind.command, store, budget, progress, scheduler)

        async def main() -> None:
            async with _opened(run, models):
                await work(run)

        try:
            run_to_end(main())
        except BaseException as error:
            if run.is_dry or not run.id or run.id != store.latest_run():
                raise
            if not (kind.is_useful_in_part and isinstance(error, RunStopped)):
                for each in store.all(run.id, Spending):
                    progress.note(each.sentence)
                with suppress(RunStopped):
                    kind.report(store, run.id)
                raise
        return kind.report(store, run.id)


def open_run(
    store: Store, models: Iterable[Model], budget: Budget = Budget(), progress: Progress = SILENT
) -> AbstractAsyncContextManager[Run]:
    """For work that leaves no report."""
    return _opened(Run("", store, budget, progress, None), models)


@asynccontextmanager
async def _opened(run: Run, models: Iterable[Model]) -> AsyncIterator[Run]:
    earlier, raised = run.store.runs(), None
    try:
        async with run.resources:
            run.askers = list(map(run.asker, models))
            yield run
    except VoirdireError as error:
        run.stop(raised := error)
    except asyncio.CancelledError:
        run.stop(RunStopped("Interrupted.", fix="The same command carries on."))
        raise
    finally:
        gave_way = bool(run.id) and not run.is_dry and _end(run, earlier)
    if gave_way and (cause := run.stopped_by or run.ledger.trouble):
        kept = (
            f"No answer came, so {run.store.folder} still shows the earlier run, and not this one."
        )
        raise type(cause)(cause.message, fix=f"{cause.fix}\n{kept}".strip())
    if raised:
        raise raised
    if run.is_dry:
        raise DryRunEnded(run.ledger.forecasts())


def _end(run: Run, earlier: Mapping[str, str]) -> bool:
    """Returns whether it gave way to the run before it, having failed before its first answer."""
    store = run.store
    run.ledger.close(run.id)
    store.clear(run.id, Stop)
    if run.stopped_by:
        run.put(Stop(str(run.stopped_by), not isinstance(run.stopped_by, RunStopped)))
    displaced = [each for each in earlier if earlier[each] == run.command][-1:]
    has_failed = (run.stopped_by or run.ledger.trouble) and not run.ledger.fruitful
    if run.keeps_earlier_results or not has_failed or displaced in ([], [run.id]):
        return False
    store.restore_runs(earlier)
    return True
