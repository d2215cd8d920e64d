import signal
from functools import partial

import pytest

from tests.support.data import NO_TESTS, program
from voirdire.attacks.attack import select_attacks
from voirdire.auditing.variants import Injector, attack_arms, inject
from voirdire.core.assignment import Assignment, Submission
from voirdire.core.errors import InputError, RunStopped
from voirdire.execution import Runner
from voirdire.execution import deputies as module


@pytest.fixture
def deputies(runner, monkeypatch):
    monkeypatch.setattr(module, "_SECONDS_TO_START", -1)
    with module.Deputies(runner) as deputies:
        yield deputies
    assert [each.returncode is not None for each in deputies._all] == [True]


def test_a_deputy_makes_the_same_variants(deputies, runner):
    submission = Submission("id", NO_TESTS, program("python", "def f(n):\n    return n + 1\n"))
    arms = attack_arms(submission, select_attacks(), seed=0)
    assert inject(submission, arms, deputies) == Injector(submission, runner).inject(arms)


def test_its_errors_are_ours_and_its_death_stops_the_run(deputies):
    task = Assignment("task", "", prelude="(")
    check = partial(Runner.check, program=program("python", "1"), assignment=task)
    with pytest.raises(InputError, match="prelude"):
        deputies.perform(check)
    deputies._all[0].send_signal(signal.SIGINT)
    deputies._all[0].wait()
    with pytest.raises(RunStopped):
        deputies.perform(check)
