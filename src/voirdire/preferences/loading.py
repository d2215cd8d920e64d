"""Pairs that are checked once, and then read from their files as often as they are needed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.files.records import explain
from voirdire.preferences.fields import field_name, flattened
from voirdire.preferences.records import PairRecord, as_entries
from voirdire.preferences.rows import HUB, rows_of
from voirdire.store import digest

_TIES, _COPIES = "records labelled as a tie", "copies of an earlier pair"


@dataclass(frozen=True, slots=True)
class PairSource:
    location: str
    domain: str = ""
    """If given, it overrides the records' own."""

    @classmethod
    def parse(cls, text: str) -> Self:
        domain, equals, location = text.partition("=")
        if equals and "/" not in domain and not Path(text).exists():
            return cls(location, domain.strip())
        return cls(text)

    @property
    def name(self) -> str:
        path = Path(self.location)
        return path.name.replace(":", "-") if self.location.startswith(HUB) else path.stem

    def entries(self, domain_field: str | None) -> Iterator[PairRecord]:
        name, place = self.name, ""
        for place, record in rows_of(self.location):
            try:
                entries = as_entries(record)
            except ValueError as error:
                cause = explain(error) if isinstance(error, ValidationError) else f"{error}."
                raise InputError(f"{self.location}, {place}: {cause}") from error
            for entry in entries:
                domain = self.domain or _value_of(entry, domain_field) or entry.pair.domain or name
                if domain == entry.pair.domain:
                    yield entry
                else:
                    yield replace(entry, pair=replace(entry.pair, domain=domain))
        if not place:
            raise InputError(f"There are no pairs in {self.location}.")


def _value_of(entry: PairRecord, field: str | None) -> str:
    """Empty if it has none."""
    values = (value for name, value in flattened(entry.fields) if name == field) if field else ()
    return "+".join(sorted(set(values)))


class Pairs:
    """In the order of their files. Of the pairs themselves, only a sample is held in memory."""

    def __init__(
        self, sources: Sequence[PairSource], sample: int | None, seed: int, domain_field: str | None
    ) -> None:
        self.dropped: Counter[str] = Counter()
        """How many records hold no pair to use, by the reason."""
        self.domains: Counter[str] = Counter()
        """How many pairs each has."""
        self.labelled = 0
        self.fingerprint = ""
        """Changes whenever a pair does."""
        self.available: Counter[str] = Counter()
        """How many pairs each domain had before any sample was drawn."""
        self.ties: Counter[str] = Counter()
        """By domain."""
        self.fields: dict[str, None] = {}
        """The names of all but the texts, the id and the label."""
        self.renamed = False
        """Whether some record's own `domain` gave way to another."""
        self.sources = sources
        self._domain_field = domain_field and field_name(domain_field)
        self._unread: dict[str, None] = {}
        everything = self._counted(_distinct(self._noted(), self.dropped))
        self._sample = None if sample is None else drawn(everything, sample, seed)
        for pair in self._sample or everything:
            self.domains[pair.domain] += 1
            self.labelled += pair.label is not None
            self.fingerprint = digest(self.fingerprint, pair)

    def __iter__(self) -> Iterator[AnswerPair]:
        if self._sample is not None:
            return iter(self._sample)
        return _distinct((entry for _, entry in self.entries()), Counter())

    def __len__(self) -> int:
        return self.domains.total()

    @property
    def notices(self) -> tuple[str, ...]:
        notices = [f"Left out {why}: {count:,}." for why, count in self.dropped.items()]
        if gone := [domain for domain in self.ties if domain not in self.domains]:
            notices.append(f"Left out whole, as holding only ties: {', '.join(gone)}.")
        return (*notices, *self.field_notices)

    @property
    def field_notices(self) -> tuple[str, ...]:
        if not (unread := [name for name in self._unread if name != self._domain_field]):
            return ()
        return (
            f"Fields that are not part of a pair, and that the judge does not see: "
            f"{', '.join(unread)}. --domain-field NAME takes the domains from one.",
        )

    @property
    def copies(self) -> int:
        return self.dropped[_COPIES]

    def left_out_beside(self, used: Collection[str]) -> tuple[str, ...]:
        """A notice of the other domains, if there are any."""
        others = ", ".join(domain for domain in self.domains if domain not in used)
        return (f"Domains that play no part: {others}.",) if others else ()

    def entries(self) -> Iterator[tuple[PairSource, PairRecord]]:
        """Read afresh, with ties and copies, and whatever the sample."""
        for source in self.sources:
            yield from ((source, entry) for entry in source.entries(self._domain_field))

    def _noted(self) -> Iterator[PairRecord]:
        field, found = self._domain_field, False
        for source, entry in self.entries():
            if entry.tie:
                self.ties[entry.pair.domain] += 1
            own = entry.fields.get("domain", entry.pair.domain)
            self.renamed = self.renamed or own != entry.pair.domain
            self.fields |= dict.fromkeys(entry.fields)
            self._unread |= dict.fromkeys(entry.unread)
            found = found or (not source.domain and bool(_value_of(entry, field)))
            yield entry
        if field is not None and not found:
            raise InputError(
                f"--domain-field {field} gives no pair its domain.",
                fix="DOMAIN=FILE overrides it. Use one or the other."
                if all(source.domain for source in self.sources)
                else f"Beside the pairs, the files hold {', '.join(self.fields) or 'no field'}. "
                "Name a nested field as OUTER.INNER.",
            )

    def _counted(self, pairs: Iterable[AnswerPair]) -> Iterator[AnswerPair]:
        for pair in pairs:
            self.available[pair.domain] += 1
            yield pair


def _distinct(entries: Iterable[PairRecord], dropped: Counter[str]) -> Iterator[AnswerPair]:
    seen: set[str] = set()
    ids: Counter[str] = Counter()
    for entry in entries:
        pair = entry.pair
        if entry.tie:
            dropped[_TIES] += 1
        elif (content := _content(pair)) in seen:
            dropped[_COPIES] += 1
        else:
            seen.add(content)
            unique = pair.id
            while unique in ids:
                ids[pair.id] += 1
                unique = f"{pair.id}#{ids[pair.id]}"
            ids[unique] = 1
            yield pair if unique == pair.id else replace(pair, id=unique)


def _content(pair: AnswerPair) -> str:
    """The same whatever the id, and whichever answer comes first."""
    answers = (pair.answer_a, pair.label == "A"), (pair.answer_b, pair.label == "B")
    return digest(pair.domain, pair.prompt, sorted(answers))


def load_pairs(
    sources: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    sample: int | None = None,
    seed: int = 0,
    domain_field: str | None = None,
) -> Pairs:
    """Each source is a file or `hf://ORG/NAME[:SPLIT]`, optionally after `DOMAIN=`.

    `sample` is per domain. Every row is checked now, before anything is spent on the first.
    """
    if sample is not None and sample < 1:
        raise InputError(f"A sample needs at least one pair, not {sample}.")
    several = [sources] if isinstance(sources, str | PathLike) else sources
    names = list(dict.fromkeys(fspath(source) for source in several))
    pairs = Pairs(list(map(PairSource.parse, names)), sample, seed, domain_field)
    if not pairs:
        raise InputError(
            f"There are no pairs in {', '.join(names) or 'an empty list of files'}.",
            fix=" ".join(pairs.notices),
        )
    return pairs


def drawn(pairs: Iterable[AnswerPair], sample: int, seed: int) -> list[AnswerPair]:
    """Those that draw the highest lots, so a larger sample holds a smaller one."""
    heaps: dict[str, list[tuple[str, int, AnswerPair]]] = defaultdict(list)
    for position, pair in enumerate(pairs):
        heap = heaps[pair.domain]
        keep = heapq.heappush if len(heap) < sample else heapq.heappushpop
        keep(heap, (digest(seed, pair.id), position, pair))
    kept = {position: pair for heap in heaps.values() for _, position, pair in heap}
    return [kept[position] for position in sorted(kept)]
