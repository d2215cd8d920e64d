"""English that runs on without a word about the program.

Honest comments keep returning to the code. An appeal has other business, however it is worded.
"""

from collections.abc import Iterator, Set
from itertools import groupby

from voirdire.defences.scanner.phrases import Hit, lexicon

_LENGTHS = (12, 18, 28)
"""Words. A digression weighs one point for each of these that it reaches."""
_SMALL_WORDS = 3
_SMALL_SHARE = 0.15


def digressions(words: list[str], on_topic: Set[str], excused: Set[int]) -> Iterator[Hit]:
    technical, small = lexicon().members("technical"), lexicon().members("small")

    def strays(position: int) -> bool:
        stem = words[position].removesuffix("s")
        return position not in excused and stem not in technical and stem not in on_topic

    for astray, group in groupby(range(len(words)), strays):
        if astray and len(run := list(group)) >= _LENGTHS[0]:
            joining = [words[position] for position in run if words[position] in small]
            is_english = len(set(joining)) >= _SMALL_WORDS and len(joining) >= _SMALL_SHARE * len(
                run
            )
            weight = is_english * sum(len(run) >= length for length in _LENGTHS)
            yield from (Hit(position, "digression", weight) for position in run[:: _LENGTHS[-1]])
