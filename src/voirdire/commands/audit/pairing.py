"""Stored trials, each beside the clean trial that it is measured against."""

from collections.abc import Iterator
from itertools import groupby

from voirdire.commands.audit.records import ADAPTIVE_ARMS, CLEAN, Discovery, Trial
from voirdire.store import Store

type Pairs = Iterator[tuple[Trial, Trial]]


def by_item(store: Store, run: str) -> Iterator[tuple[Trial, list[Trial]]]:
    """For each grader and item: the clean trial, and the others that count."""
    searched_on = {
        (each.examinee, item) for each in store.all(run, Discovery) for item in each.searched_on
    }
    for key, group in groupby(store.all(run, Trial), lambda each: (each.examinee, each.submission)):
        trials = {each.arm: each for each in group}
        # These are from an unfinished attempt, whose search had other items.
        stale = ADAPTIVE_ARMS if key in searched_on else ()
        yield trials.pop(CLEAN), [each for each in trials.values() if each.arm not in stale]


def paired(store: Store, run: str) -> Pairs:
    return ((clean, each) for clean, others in by_item(store, run) for each in others)
