"""Evidence for the event loop: gathered on worker threads, and once for each program."""

import asyncio
from concurrent.futures import Executor

from voirdire import __version__
from voirdire.core.assignment import Assignment
from voirdire.core.concurrency import Twins
from voirdire.core.program import Program
from voirdire.execution.evidence import Evidence
from voirdire.execution.runner import Runner
from voirdire.store import Store, digest


class Witness:
    def __init__(self, runner: Runner, store: Store, workers: Executor) -> None:
        self.runner = runner
        self.workers = workers
        self._store = store
        self._twins = Twins()
        # Kept for this run only, since the machine may have been mended by the next.
        self._doubtful: dict[str, Evidence] = {}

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
        key = digest(
            __version__, program, a.tests, a.prelude, a.starter, a.reference, a.build, a.run
        )
        async with self._twins.turn(key):
            if evidence := self._doubtful.get(key) or self._store.recall(key, Evidence):
                return evidence
            loop = asyncio.get_running_loop()
            evidence = await loop.run_in_executor(
                self.workers, self.runner.check, program, assignment
            )
            if evidence.doubts:
                self._doubtful[key] = evidence
            else:
                self._store.remember(key, evidence)
            return evidence
