"""Compilers and the sandbox, for a run that asks for them."""

from concurrent.futures import ThreadPoolExecutor

from voirdire.core.errors import missing_extra
from voirdire.run import Run
from voirdire.testing.evidence_cache import EvidenceCache
from voirdire.testing.runner import Runner
from voirdire.testing.worker_pool import WorkerPool


def evidence_cache_of(run: Run) -> EvidenceCache:
    return run.shared(_open)


def _open(run: Run) -> EvidenceCache:
    runner = run.resources.enter_context(_runner(run.scheduler))
    workers = run.resources.enter_context(WorkerPool(runner))
    threads = ThreadPoolExecutor(runner.slots)
    run.resources.callback(threads.shutdown, cancel_futures=True)
    return EvidenceCache(workers, run.store, threads)


def _runner(scheduler: str | None) -> Runner:
    if not scheduler:
        return Runner()
    try:
        from voirdire.testing.cluster import ClusterRunner
    except ImportError as error:
        raise missing_extra("cluster", "A scheduler") from error
    return ClusterRunner(scheduler)
