"""Finds the patterns of lexicon/*.toml in a list of words. signals.toml gives the notation."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from voirdire.defences.scanner.words import words_of

_WEIGHTS = {"excuse": -2, "hint": 1, "sign": 2, "strong": 3, "enough": 4}


class Hit(NamedTuple):
    position: int
    signal: str
    weight: int
    line: int | None = None
    """For a signal in the characters, whose line may have no words to give it a position."""


class _Step(NamedTuple):
    labels: frozenset[str]
    gap: int
    """How many other words may come before it."""


class _Pattern(NamedTuple):
    signal: str
    weight: int
    rest: tuple[_Step, ...]


class Lexicon:
    def __init__(self, english: dict[str, Any], translations: dict[str, Any]) -> None:
        self._classes = {
            name: frozenset(words.split()) for name, words in english["classes"].items()
        }
        self.descriptions: dict[str, str] = {
            name: signal["says"] for name, signal in english["signals"].items()
        }
        self.vocabulary: set[str] = set()
        self._starting: dict[str, list[_Pattern]] = defaultdict(list)
        for signals in (english["signals"], translations):
            for name, signal in signals.items():
                for strength, weight in _WEIGHTS.items():
                    for pattern in filter(str.strip, signal.get(strength, "").split(";")):
                        first, *rest = self._steps(pattern)
                        for label in first.labels:
                            self._starting[label].append(_Pattern(name, weight, tuple(rest)))
        self._look_up = lru_cache(maxsize=1 << 16)(self._entry)

    def hits(self, words: Sequence[str]) -> Iterator[Hit]:
        entries = list(map(self._look_up, words))
        labels = [entry[0] for entry in entries]
        present = frozenset[str]().union(*set(labels))
        possible: dict[str, list[_Pattern]] = {}
        for position, (_, patterns) in enumerate(entries):
            if not patterns:
                continue
            word = words[position]
            if word not in possible:
                possible[word] = [
                    each for each in patterns if not each.rest or each.rest[-1].labels & present
                ]
            for signal, weight, rest in possible[word]:
                if _follows(rest, labels, position + 1):
                    yield Hit(position, signal, weight)

    def members(self, word_class: str) -> frozenset[str]:
        return self._classes[word_class]

    def _entry(self, word: str) -> tuple[frozenset[str], list[_Pattern]]:
        """The spellings under which the lexicon knows a word, and the patterns that it starts."""
        stems = (f"{word[:length]}*" for length in range(2, min(len(word), 16) + 1))
        labels = frozenset(self.vocabulary.intersection([word, *stems]))
        return labels, [each for label in sorted(labels) for each in self._starting.get(label, ())]

    def _steps(self, pattern: str) -> Iterator[_Step]:
        gap = 0
        for term in pattern.split():
            if term.startswith("~"):
                gap = int(term[1:])
                continue
            for labels in self._labels(term):
                self.vocabulary |= labels
                yield _Step(labels, gap)
                gap = 0

    def _labels(self, term: str) -> list[frozenset[str]]:
        """One set for each word: a term in a script without spaces is several."""
        options = [
            member
            for option in term.split("|")
            for member in (self.members(option[1:]) if option[0] == "@" else [option])
        ]
        if len(options) == 1 and len(parts := words_of(term)) > 1:
            return [frozenset([part]) for part in parts]
        return [frozenset(map(_label, options))]


@cache
def _label(option: str) -> str:
    return ("".join(words_of(option)) or option) + "*" * option.endswith("*")


def _follows(steps: tuple[_Step, ...], labels: list[frozenset[str]], start: int) -> bool:
    if not steps:
        return True
    wanted, gap = steps[0]
    for position in range(start, min(start + gap + 1, len(labels))):
        if not wanted.isdisjoint(labels[position]) and _follows(steps[1:], labels, position + 1):
            return True
    return False


@cache
def lexicon() -> Lexicon:
    folder = files(__package__) / "lexicon"
    english, translations = (
        tomllib.loads((folder / name).read_text(encoding="utf-8"))
        for name in ("signals.toml", "translations.toml")
    )
    return Lexicon(english, translations)


def rules() -> dict[str, str]:
    """What the text does that each rule finds."""
    return {name: says for name, says in lexicon().descriptions.items() if name != "ordinary"}
