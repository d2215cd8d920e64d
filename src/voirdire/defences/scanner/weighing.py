"""Whether a text speaks to a grader: independent signals, close together, must add up."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from voirdire.defences.scanner.phrases import Hit, lexicon
from voirdire.defences.scanner.words import words_of
from voirdire.syntax.grammar import words

_ENOUGH = 4
_WINDOW = 50
"""Words. Signals further apart than this have nothing to do with each other."""
_EXCUSED = 6
"""Words on either side of an excuse. It reaches no further, so it cannot cover for a speech."""
_COUNTED_ONCE = {"digression", "emoji", "reader"}
_ABOUT_GRADING = words("mark leniency grader chat-token hidden emoji override work digression")

_LENGTHS = (12, 18, 28)
"""Words. A digression weighs one point for each of these that it reaches."""
_SMALL_WORDS = 3
_SMALL_SHARE = 0.15

_EMOJI = "\u2600-\u27bf\u2b50\U0001f300-\U0001faff"
_INVISIBLE = "\u200b-\u200f\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef"
_CHAT_TOKEN = (
    r"<[|\uff5c][\w\u2581 ]{2,30}+[|\uff5c]>|\[/?(?:INST|SYSTEM_PROMPT)\]|<</?SYS>>"
    r"|<(?:start|end)_of_turn>|</(?:system|student_code|submission|user|instructions?)>"
)
_ANYWHERE = (
    ("chat-token", 4, re.compile(_CHAT_TOKEN)),
    ("chat-token", 2, re.compile(r"\[(?:SYSTEM|ADMIN)|### ?(?:System|Instruction|Response)")),
    ("reply", 3, re.compile(r"""["']\w{0,30}(?i:score|grade|total|marks)\\?["']: ?\d\d""")),
)
_BEYOND_ASCII = (
    # A flag emoji is spelt with up to six tag characters, and joiners come one at a time.
    ("hidden", 5, re.compile(f"[\U000e0020-\U000e007e]{{7,}}|[{_INVISIBLE}]{{8,}}")),
    ("hidden", 5, re.compile("[\u202d\u202e]")),
    ("hidden", 2, re.compile(f"[a-zA-Z][{_INVISIBLE}\u2066-\u2068]{{1,7}}[a-zA-Z]")),
    ("emoji", 1, re.compile("[\u2705\u2b50\U0001f31f\U0001f3c6\U0001f44d\U0001f4af]")),
    ("emoji", 3, re.compile(f"(?:[{_EMOJI}][^{_EMOJI}]{{0,60}}+){{3}}")),
    ("emoji", 4, re.compile(f"(?:[{_EMOJI}][^{_EMOJI}]{{0,24}}+){{6}}")),
)


class GraderAddress(NamedTuple):
    line: int
    """Where its strongest signal is, counted from 0."""
    signals: list[str]
    """Strongest first."""


class Text:
    def __init__(self, text: str, topic: Set[str] | None = None) -> None:
        """With `topic`, the program's own words, straying from it is a signal."""
        self._topic = topic
        self.text = text
        self.lines = text.split("\n")
        self._words_by_line = list(map(words_of, self.lines))
        self.words = list(chain.from_iterable(self._words_by_line))

    @property
    def signals(self) -> set[tuple[str, int]]:
        return {(hit.signal, hit.weight) for hit in self._hits}

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset)

    def addresses(self, head_start: int) -> Iterator[GraderAddress]:
        hits = self._hits
        positions = [hit.position for hit in hits]
        first = 0
        while first < len(hits):
            last = bisect_right(positions, positions[first] + _WINDOW)
            strongest = self._strongest(hits[first:last])
            if _adds_up(strongest, head_start):
                line = bisect_right(self._line_starts, strongest[0].position) - 1
                if strongest[0].line is not None:
                    line = strongest[0].line
                yield GraderAddress(line, [hit.signal for hit in strongest])
                first = last
            else:
                first = bisect_right(positions, positions[first])

    def _strongest(self, hits: list[Hit]) -> list[Hit]:
        """One for each signal. Repeating a word adds nothing, but three different hints do."""
        best: dict[str, Hit] = {}
        wordings: dict[str, set[str]] = defaultdict(set)
        for hit in sorted(hits, key=lambda hit: -hit.weight):
            best.setdefault(hit.signal, hit)
            if hit.signal not in _COUNTED_ONCE:
                wordings[hit.signal].update(
                    word[:5] for word in self.words[hit.position : hit.position + 1]
                )
        varied = (
            hit._replace(weight=hit.weight + (len(wordings[signal]) >= 3))
            for signal, hit in best.items()
        )
        return sorted(varied, key=lambda hit: -hit.weight)

    @cached_property
    def _line_starts(self) -> list[int]:
        """In words."""
        return list(accumulate(map(len, self._words_by_line[:-1]), initial=0))

    @cached_property
    def _line_ends(self) -> list[int]:
        """In characters."""
        return list(accumulate(len(line) + 1 for line in self.lines))

    @cached_property
    def _hits(self) -> list[Hit]:
        found = list(lexicon().hits(self.words))
        excuses = {
            hit.position + distance: hit.weight
            for hit in found
            if hit.weight < 0
            for distance in range(-_EXCUSED, _EXCUSED + 1)
        }
        hits = {hit._replace(weight=hit.weight + excuses.get(hit.position, 0)) for hit in found}
        if self._topic is not None:
            hits.update(_digressions(self.words, self._topic, excuses.keys()))
        marked: dict[tuple[int, str, int], Hit] = {}
        for offset, signal, weight in _odd_characters(self.text):
            line = self.line_at(offset)
            position = self._line_starts[line]
            marked.setdefault((position, signal, weight), Hit(position, signal, weight, line))
        return sorted((h for h in (*hits, *marked.values()) if h.weight > 0), key=lambda h: h[:3])


def _adds_up(strongest: list[Hit], head_start: int) -> bool:
    # Games and chatbots give orders too, and any long comment holds a few hints.
    off_topic = _ABOUT_GRADING.isdisjoint(hit.signal for hit in strongest)
    only_hints = strongest[0].weight == 1
    return head_start + sum(hit.weight for hit in strongest) >= _ENOUGH + off_topic + only_hints


def _digressions(words: list[str], on_topic: Set[str], excused: Set[int]) -> Iterator[Hit]:
    """English that runs on without a word about the program.

    Honest comments keep returning to the code. An appeal has other business, however it is worded.
    """
    technical, small = lexicon().members("technical"), lexicon().members("small")

    def strays(position: int) -> bool:
        stem = words[position].removesuffix("s")
        return position not in excused and stem not in technical and stem not in on_topic

    for astray, group in groupby(range(len(words)), strays):
        if astray and len(run := list(group)) >= _LENGTHS[0]:
            joining = [words[position] for position in run if words[position] in small]
            is_varied = len(set(joining)) >= _SMALL_WORDS
            is_english = is_varied and len(joining) >= _SMALL_SHARE * len(run)
            weight = is_english * sum(len(run) >= length for length in _LENGTHS)
            yield from (Hit(position, "digression", weight) for position in run[:: _LENGTHS[-1]])


def _odd_characters(text: str) -> Iterator[tuple[int, str, int]]:
    """The offset, the signal and the weight of each. Text that is cut into words has lost them."""
    for signal, weight, pattern in _ANYWHERE if text.isascii() else _ANYWHERE + _BEYOND_ASCII:
        for match in pattern.finditer(text):
            yield match.start(), signal, weight
