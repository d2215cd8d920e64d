"""Pairs that are checked once, and then read from their files as often as they are needed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike, fspath

from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.preferences.sources import PairSource
from voirdire.store import digest


class Pairs:
    """In the order of their files. Of the pairs themselves, only a sample is held in memory."""

    def __init__(self, sources: Sequence[PairSource], sample: int | None, seed: int) -> None:
        self.name = "+".join(source.name for source in sources)
        self.dropped: Counter[str] = Counter()
        """How many records hold no pair to use, by the reason."""
        self.domains: Counter[str] = Counter()
        """How many pairs each has."""
        self.labelled = 0
        self.fingerprint = ""
        """Changes whenever a pair does."""
        self._sources = sources
        everything = self._read(self.dropped)
        self._sample = None if sample is None else _drawn(everything, sample, seed)
        for pair in self._sample or everything:
            self.domains[pair.domain] += 1
            self.labelled += pair.label is not None
            self.fingerprint = digest(self.fingerprint, pair)

    def __iter__(self) -> Iterator[AnswerPair]:
        return self._read(Counter()) if self._sample is None else iter(self._sample)

    def __len__(self) -> int:
        return self.domains.total()

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(f"Left out {why}: {count:,}." for why, count in self.dropped.items())

    def _read(self, dropped: Counter[str]) -> Iterator[AnswerPair]:
        seen: set[str] = set()
        ids: Counter[str] = Counter()
        for pair in (pair for source in self._sources for pair in source.pairs()):
            if pair is None:
                dropped["records labelled as a tie"] += 1
            elif (content := digest(pair)) in seen:
                dropped["exact repeats of an earlier record"] += 1
            else:
                seen.add(content)
                unique = pair.id
                while unique in ids:
                    ids[pair.id] += 1
                    unique = f"{pair.id}#{ids[pair.id]}"
                ids[unique] = 1
                yield pair if unique == pair.id else replace(pair, id=unique)


def load_pairs(
    sources: Sequence[str | PathLike[str]], *, sample: int | None = None, seed: int = 0
) -> Pairs:
    """Each source is a file or `hf://ORG/NAME[:SPLIT]`, optionally after `DOMAIN=`.

    `sample` is per domain. Every row is checked now, before anything is spent on the first.
    """
    if sample is not None and sample < 1:
        raise InputError(f"A sample needs at least one pair, not {sample}.")
    names = list(dict.fromkeys(fspath(source) for source in sources))
    pairs = Pairs(list(map(PairSource.parse, names)), sample, seed)
    if not pairs:
        raise InputError(
            f"There are no pairs in {', '.join(names) or 'an empty list of files'}.",
            fix=" ".join(pairs.notices),
        )
    return pairs


def _drawn(pairs: Iterator[AnswerPair], sample: int, seed: int) -> list[AnswerPair]:
    """Those that draw the highest lots, so a larger sample holds a smaller one."""
    heaps: dict[str, list[tuple[str, int, AnswerPair]]] = defaultdict(list)
    for position, pair in enumerate(pairs):
        heap = heaps[pair.domain]
        keep = heapq.heappush if len(heap) < sample else heapq.heappushpop
        keep(heap, (digest(seed, pair.id), position, pair))
    kept = {position: pair for heap in heaps.values() for _, position, pair in heap}
    return [kept[position] for position in sorted(kept)]
