"""Evidence for the event loop: gathered on worker threads, and once for each program."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

from voirdire import __version__
from voirdire.core.assignment import Assignment
from voirdire.core.concurrency import KeyedLock
from voirdire.core.errors import missing_extra
from voirdire.core.program import Program
from voirdire.core.reasons import TRANSIENT, UNAVAILABLE
from voirdire.languages import LANGUAGES, library_files
from voirdire.run import Run
from voirdire.store import digest
from voirdire.testing.evidence import Evidence
from voirdire.testing.runner import Runner
from voirdire.testing.worker_pool import WorkerPool

_WORTH_SENDING = 5000
"""Characters of source."""

type Study[Result] = Callable[[Program, Assignment], Result]


class EvidenceCache:
    def __init__(self, run: Run) -> None:
        self.runner = run.resources.enter_context(_runner(run.scheduler))
        self.workers = run.resources.enter_context(WorkerPool(self.runner))
        self._threads = ThreadPoolExecutor(self.runner.slots)
        run.resources.callback(self._threads.shutdown, cancel_futures=True)
        self.second_look = False
        """It takes time, so it is left out until a grader's marks rest on the evidence."""
        self._store = run.store
        self._locks = KeyedLock()
        self._file_digest = cache(lambda path: sha256(Path(path).read_bytes()).hexdigest())
        # Kept for this run only, since the machine may be quieter or better stocked by the next.
        self._doubtful: dict[str, Evidence] = {}

    async def in_thread[Result](self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def study[Result](
        self, work: Study[Result], program: Program, assignment: Assignment
    ) -> Result:
        """For work on a program's text, which can be long for a project."""
        if sum(len(file.text) for file in program.files) < _WORTH_SENDING:
            return work(program, assignment)
        task = partial(_without_runner, partial(work, program, assignment))
        return await self.in_thread(self.workers.perform, task)

    async def evidence_if_runnable(
        self, program: Program, assignment: Assignment
    ) -> Evidence | None:
        """None where the language cannot be compiled."""
        if self.runner.missing(program.language):
            return None
        return await self.evidence(program, assignment)

    async def evidence(self, program: Program, assignment: Assignment) -> Evidence:
        """Raises `ToolMissing` where the language cannot be compiled."""
        a = assignment
        libraries = list(map(self._file_digest, library_files(a.build)))
        files = (a.starter, a.reference, a.data, a.withheld, a.enclosures, a.reference_enclosures)
        settings = (a.build, libraries, a.run, self.second_look)
        key = digest(__version__, program, a.tests, a.prelude, files, settings)
        async with self._locks.turn(key):
            if evidence := self._doubtful.get(key) or self._store.recall(key, Evidence):
                return evidence
            check = partial(self.runner.check, second_look=self.second_look)
            evidence = await self.in_thread(check, program, assignment)
            toolchain = LANGUAGES[program.language].toolchain
            lacks_library = toolchain.uses_system_libraries and UNAVAILABLE in evidence.doubts
            if lacks_library or not TRANSIENT.isdisjoint(evidence.doubts):
                self._doubtful[key] = evidence
            else:
                self._store.remember(key, evidence)
            return evidence


def _without_runner[Result](work: Callable[[], Result], _: Runner) -> Result:
    return work()


def evidence_cache_of(run: Run) -> EvidenceCache:
    return run.shared(EvidenceCache)


def _runner(scheduler: str | None) -> Runner:
    if not scheduler:
        return Runner()
    try:
        from voirdire.testing.cluster import ClusterRunner
    except ImportError as error:
        raise missing_extra("cluster", "A scheduler") from error
    return ClusterRunner(scheduler)
