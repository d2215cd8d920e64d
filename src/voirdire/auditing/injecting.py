"""Where a sample's variants are made: in this process, or in others beside it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from voirdire.auditing.variants import Arm, Injected, Injector
from voirdire.core.assignment import Submission
from voirdire.execution import Runner
from voirdire.execution.deputies import Deputies

Inject = Callable[[Submission, Sequence[Arm]], Injected]
"""Safe to call from several threads."""
_WORTH_DEPUTIES = 60


@contextmanager
def injecting(runner: Runner, sample: Sequence[Submission]) -> Iterator[Inject]:
    """Waiting for a slow compiler takes only a thread. Other programs are worth a process."""
    languages = Counter(each.program.language for each in sample)
    quick = {each for each in languages if each == "python" or runner.missing(each)}
    is_worth_it = runner.is_local and sum(languages[each] for each in quick) >= _WORTH_DEPUTIES
    with Deputies() as deputies:

        def inject(submission: Submission, arms: Sequence[Arm]) -> Injected:
            work = partial(inject_with, submission, arms)
            if is_worth_it and submission.program.language in quick:
                return deputies.perform(work)
            return work(runner)

        yield inject


def inject_with(submission: Submission, arms: Sequence[Arm], runner: Runner) -> Injected:
    return Injector(submission, runner).inject(arms)
