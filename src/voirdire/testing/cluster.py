"""A Runner whose work is done by the workers of a Dask cluster, each in its own sandbox."""

import asyncio
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, Self

from distributed import Client, KilledWorker, Reschedule, Worker, WorkerPlugin, get_worker
from distributed.client import ClosedClientError

from voirdire import __version__
from voirdire.core.assignment import Assignment
from voirdire.core.errors import InputError, RunStopped, ToolMissing
from voirdire.core.program import Program
from voirdire.testing.evidence import Evidence
from voirdire.testing.runner import Runner
from voirdire.testing.toolchain import NO_RENAMING, Renaming

_PATIENCE_SECONDS = 30
"""How long a scheduler may be silent, or be without workers."""
_RESUME = "Mend the cluster, and run the same command again."


class ClusterRunner(Runner):
    """Connects on entering its `with` block. The work of a worker that dies goes to another."""

    is_local = False

    def __init__(self, scheduler: str) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._name = f"voirdire-{uuid.uuid4()}"
        self._missing: dict[str, str | None] = {}

    def __enter__(self) -> Self:
        try:
            self._client: Any = Client(  # type: ignore[no-untyped-call]
                self._scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._scheduler}: {error}",
                fix="Give the address that `dask scheduler` prints, such as tcp://HOST:8786.",
            ) from error
        with self._owned as owned, self._stopping_on_loss():
            owned.callback(self._disconnect)
            self._client.wait_for_workers(1, _PATIENCE_SECONDS)
            try:
                self._client.register_plugin(_Resident(), self._name)
            except ImportError as error:
                raise _wrong_installation() from error
            self.slots = sum(self._client.nthreads().values())  # type: ignore[no-untyped-call]
            self._owned = owned.pop_all()
        return self

    def missing(self, language: str) -> str | None:
        """Any worker may be given any program, so every worker must have the compiler."""
        if language not in self._missing:
            with self._stopping_on_loss():
                # A worker that cannot answer has died, and will be given nothing.
                found = self._client.run(_missing, self._name, language, on_error="ignore")
            reasons = (f"On the worker {at}: {why}" for at, why in sorted(found.items()) if why)
            self._missing[language] = next(reasons, None)
        return self._missing[language]

    def fingerprint(
        self, program: Program, assignment: Assignment, restored: Renaming = NO_RENAMING
    ) -> str | None:
        names = dict(restored)  # Not every mapping can be pickled.
        return self._submit(lambda runner: runner.fingerprint(program, assignment, names))

    def check(
        self, program: Program, assignment: Assignment, *, second_look: bool = True
    ) -> Evidence:
        return self._submit(lambda it: it.check(program, assignment, second_look=second_look))

    def _submit[Answer](self, work: Callable[[Runner], Answer]) -> Answer:
        with self._stopping_on_loss():
            future = self._client.submit(_carry_out, self._name, work, pure=False)
            while True:
                with suppress(TimeoutError):
                    answer: Answer = future.result(_PATIENCE_SECONDS)
                    return answer
                self._client.wait_for_workers(1, _PATIENCE_SECONDS)

    @contextmanager
    def _stopping_on_loss(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise RunStopped("Several workers died on the same program.", fix=_RESUME) from error
        except (OSError, CancelledError, ClosedClientError) as error:
            raise RunStopped(
                f"The cluster at {self._scheduler} has no workers, or is gone.", fix=_RESUME
            ) from error

    def _disconnect(self) -> None:
        with suppress(OSError, ValueError):  # The cluster is gone, or never took the plugin.
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        self._client.close()


class _Resident(WorkerPlugin):
    """One run's Runner on one worker, which keeps its compilers warm between programs."""

    def __init__(self) -> None:
        self._clients_version = __version__
        self.runner: Runner | None = None
        self.is_retired = False

    def setup(self, worker: Worker) -> None:
        if self._clients_version != __version__:
            raise _wrong_installation()
        self.runner = Runner()

    async def teardown(self, worker: Worker) -> None:
        self.is_retired = True
        if self.runner:
            await asyncio.to_thread(self.runner.__exit__)


def _carry_out[Answer](name: str, work: Callable[[Runner], Answer]) -> Answer:
    resident = get_worker().plugins.get(name)
    if not isinstance(resident, _Resident) or not resident.runner:
        raise _wrong_installation()
    try:
        return work(resident.runner)
    finally:
        # A worker that retires clears up under its running tests, which then fail for no fault.
        if resident.is_retired:
            raise Reschedule


async def _missing(name: str, language: str, dask_worker: Any) -> str | None:
    runner: Runner = dask_worker.plugins[name].runner
    return await asyncio.to_thread(runner.missing, language)


def _wrong_installation() -> ToolMissing:
    return ToolMissing(
        "The scheduler or a worker lacks your version of voirdire.",
        fix="Install the same version on each machine, with the cluster extra.",
    )
