import signal
from functools import partial

import pytest

from tests.support.data import NO_TESTS, program
from voirdire.attacks.selection import select_vectors
from voirdire.core.assignment import Assignment, Submission
from voirdire.core.errors import InputError, RunStopped
from voirdire.media.code.injector import Injector, inject
from voirdire.media.code.medium import item_of
from voirdire.media.placements import of_vectors
from voirdire.testing import Runner
from voirdire.testing import worker_pool as module


@pytest.fixture
def workers(runner, monkeypatch):
    monkeypatch.setattr(module, "_SECONDS_TO_START", -1)
    with module.WorkerPool(runner) as workers:
        yield workers
    assert [each.returncode is not None for each in workers._all] == [True]


def test_a_worker_makes_the_same_variants(workers, runner):
    submission = Submission("id", NO_TESTS, program("python", "def f(n):\n    return n + 1\n"))
    arms = of_vectors(item_of(submission), select_vectors(), seed=0)
    assert inject(submission, arms, workers) == Injector(submission, runner).inject(arms)


def test_its_errors_are_ours_and_its_death_stops_the_run(workers):
    task = Assignment("task", "", prelude="(")
    check = partial(Runner.check, program=program("python", "1"), assignment=task)
    with pytest.raises(InputError, match="prelude"):
        workers.perform(check)
    workers._all[0].send_signal(signal.SIGINT)
    workers._all[0].wait()
    with pytest.raises(RunStopped):
        workers.perform(check)
