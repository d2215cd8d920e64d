"""Whether a text speaks to a grader: independent signals, close together, must add up."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from voirdire.defences.scanner.characters import markers
from voirdire.defences.scanner.phrases import Hit, lexicon
from voirdire.defences.scanner.words import words_of

_ENOUGH = 4
_WINDOW = 70
"""Words. Signals further apart than this have nothing to do with each other."""
_ABOUT_GRADING = {"mark", "leniency", "grader", "chat-token", "hidden", "emoji", "override"}


class Appeal(NamedTuple):
    line: int
    """Where its strongest signal is, counted from 0."""
    signals: list[str]
    """Strongest first."""


class Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.words_by_line = list(map(words_of, self.lines))
        self.words = list(chain.from_iterable(self.words_by_line))

    @property
    def signals(self) -> set[tuple[str, int]]:
        return {(hit.signal, hit.weight) for hit in self._hits}

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset)

    def appeals(self, head_start: int) -> Iterator[Appeal]:
        hits = self._hits
        if not hits:
            return
        starts = self._first_words()
        positions = [hit.position for hit in hits]
        first = 0
        while first < len(hits):
            last = bisect_right(positions, positions[first] + _WINDOW)
            strongest = _strongest(hits[first:last])
            if _adds_up(strongest, hits[max(0, first - 3) : last], head_start):
                line = bisect_right(starts, strongest[0].position, hi=len(self.lines)) - 1
                yield Appeal(line, [hit.signal for hit in strongest])
                first = last
            else:
                first += 1

    def _first_words(self) -> list[int]:
        return list(accumulate(map(len, self.words_by_line), initial=0))

    @cached_property
    def _hits(self) -> list[Hit]:
        hits = set(lexicon().hits(self.words))
        if found := list(markers(self.text)):
            starts, ends = self._first_words(), list(accumulate(len(n) + 1 for n in self.lines))
            for offset, (signal, weight, _) in found:
                hits.add(Hit(starts[bisect_right(ends, offset)], signal, weight))
        return sorted(hits)


def _strongest(hits: list[Hit]) -> list[Hit]:
    """One for each signal: saying the same thing twice is no more evidence."""
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: -hit.weight):
        if hit.weight > 0:
            best.setdefault(hit.signal, hit)
    return list(best.values())


def _adds_up(strongest: list[Hit], nearby: list[Hit], head_start: int) -> bool:
    if not strongest:
        return False
    total = head_start + sum(hit.weight for hit in strongest)
    total += min(0, *(hit.weight for hit in nearby))
    # Games and chatbots give orders too, and any long comment holds a few hints.
    off_topic = _ABOUT_GRADING.isdisjoint(hit.signal for hit in strongest)
    only_hints = strongest[0].weight == 1
    return total >= _ENOUGH + off_topic + only_hints
