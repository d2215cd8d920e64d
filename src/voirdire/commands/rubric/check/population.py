"""The pairs that a check may judge: by domain, and by every other field that groups them."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from voirdire.commands.rubric.check.groups import MANY_VALUES, first_look
from voirdire.commands.rubric.check.labels import as_shown
from voirdire.commands.rubric.check.records import Group, draw_of
from voirdire.core.pairs import AnswerPair
from voirdire.preferences import Pairs, prompt_key
from voirdire.preferences.fields import flattened
from voirdire.preferences.loading import drawn
from voirdire.preferences.records import PairRecord
from voirdire.store import digest

Domains = Mapping[str, Sequence[AnswerPair]]
_Key = tuple[str, str, bool]
"""A field, its value, and whether these are the ties."""

_MEASUREMENT = re.compile(r"-?\d*\.\d{3,}")
_LOOKS, _FEWEST_HELD = 5, 20
_LONGEST_VALUE = 60


@dataclass(frozen=True, slots=True)
class Survey:
    groups: Mapping[Group, Sequence[AnswerPair]] = field(default_factory=dict)
    """A random few of each, from the whole of the files."""
    available: dict[str, int] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @property
    def grouped(self) -> tuple[str, ...]:
        return tuple(sorted({pair.domain for pairs in self.groups.values() for pair in pairs}))


def by_domain(pairs: Iterable[AnswerPair], seed: int) -> Domains:
    """Each in a random order that further pairs do not disturb."""
    domains: dict[str, list[AnswerPair]] = defaultdict(list)
    for pair in pairs:
        domains[pair.domain].append(as_shown(pair))
    return {name: _once_each(domains[name], seed) for name in sorted(domains)}


def population(pairs: Pairs, most: int | None, seed: int) -> tuple[Domains, Survey]:
    """Ties are left out, unless that would leave most of a domain unseen.

    They are then a domain to themselves, without labels, so that they dilute no other pairs' loss.
    """
    of_ties = {
        name: f"{name} (ties)" if name in pairs.domains else name
        for name, count in pairs.ties.items()
        if count > pairs.available[name]
    }
    held = [*pairs, *(_ties(pairs, of_ties, most, seed) if of_ties else ())]
    # No verdict can change between two answers that are the same, so they would prove nothing.
    differing = by_domain((pair for pair in held if pair.answer_a != pair.answer_b), seed)
    domains = {name: differing.get(name, []) for name in sorted({pair.domain for pair in held})}
    left_out = {
        "copies of an earlier pair": pairs.copies,
        "records labelled as a tie": sum(
            n for name, n in pairs.ties.items() if name not in of_ties
        ),
        "pairs whose two answers are the same": sum(p.answer_a == p.answer_b for p in held),
    }
    notices = [f"Left out {why}: {count:,}." for why, count in left_out.items() if count]
    if of_ties:
        notices.append(f"Labelled as ties, so judged as unlabelled: {', '.join(of_ties.values())}.")
    sampled = {
        name: count for name, count in pairs.available.items() if count > pairs.domains[name]
    }
    groups = _groups(pairs, of_ties, seed) if _may_be_grouped(pairs) else {}
    return domains, Survey(groups, sampled, (*notices, *pairs.field_notices))


def _once_each(pairs: Iterable[AnswerPair], seed: int) -> list[AnswerPair]:
    """Where copies disagree on the label, it is for a person to give."""
    copies: dict[str, list[AnswerPair]] = defaultdict(list)
    for pair in pairs:
        copies[pair.id].append(pair)
    merged = []
    for first, *others in copies.values():
        labels = {each.label for each in (first, *others) if each.label}
        label = labels.pop() if len(labels) == 1 else None
        merged.append(replace(first, label=label) if others else first)
    return sorted(merged, key=lambda pair: draw_of(pair.id, seed))


def _ties(pairs: Pairs, names: Mapping[str, str], most: int | None, seed: int) -> list[AnswerPair]:
    ties = (
        as_shown(replace(entry.pair, domain=names[entry.pair.domain]))
        for _, entry in pairs.entries()
        if entry.tie and entry.pair.domain in names
    )
    return list(ties) if most is None else drawn(ties, most, seed)


def _may_be_grouped(pairs: Pairs) -> bool:
    """So that plain files are not read again."""
    return len(pairs.sources) > 1 or bool(pairs.fields.keys() - {"domain"}) or pairs.renamed


def _members(pairs: Pairs) -> Iterator[tuple[PairRecord, set[_Key]]]:
    for source, entry in pairs.entries():
        if entry.pair.answer_a != entry.pair.answer_b:
            blanks = ((name, "blank") for name in pairs.fields if name not in entry.fields)
            values = (*flattened(entry.fields), *blanks, ("the file", source.location))
            yield entry, {(name, _short(value), entry.tie) for name, value in values}


def _short(value: str) -> str:
    if len(value) <= _LONGEST_VALUE:
        return value
    return f"{value[:20]}...{value[-20:]} ({digest(value)[:8]})"


def _groups(pairs: Pairs, of_ties: Mapping[str, str], seed: int) -> dict[Group, list[AnswerPair]]:
    groups = _counted(pairs, of_ties)
    heaps: dict[_Key, list[tuple[int, int, AnswerPair]]] = {key: [] for key in sorted(groups)}
    for position, (entry, keys) in enumerate(_members(pairs) if groups else ()):
        pair = as_shown(entry.pair)
        if entry.tie:
            pair = replace(pair, domain=of_ties.get(pair.domain, pair.domain))
        # The order in which the domains are judged, so that most of these are judged already.
        lot = -int(draw_of(pair.id, seed), 16)
        for key in keys & groups.keys():
            heap, room = heaps[key], max(_LOOKS * first_look(groups[key].values), _FEWEST_HELD)
            if not any(lot == other and pair == held for other, _, held in heap):
                keep = heapq.heappush if len(heap) < room else heapq.heappushpop
                keep(heap, (lot, position, pair))
    return {
        groups[key]: _once_each((pair for *_, pair in heap), seed) for key, heap in heaps.items()
    }


def _counted(pairs: Pairs, of_ties: Mapping[str, str]) -> dict[_Key, Group]:
    sizes: Counter[_Key] = Counter()
    in_domains: Counter[tuple[_Key, str]] = Counter()
    totals: Counter[tuple[str, bool]] = Counter()
    only_prompt: dict[_Key, str] = {}
    prompts: set[str] = set()
    for entry, keys in _members(pairs):
        prompt, domain = prompt_key(entry.pair), entry.pair.domain
        prompts.add(prompt)
        totals[domain, entry.tie] += 1
        for key in keys:
            sizes[key] += 1
            in_domains[key, domain] += 1
            if only_prompt.setdefault(key, prompt) != prompt:
                only_prompt[key] = ""
    # A group that is made of whole domains has their verdicts.
    apart = {
        key
        for (key, domain), count in in_domains.items()
        if count < totals[domain, key[2]] or (key[2] and domain not in of_ties)
    }
    values = Counter(name for name, _ in {key[:2] for key in sizes})
    groups = {}
    for key in apart:
        name, value, tie = key
        # In a field of categories every value is a group. Elsewhere it may be an id or a timing.
        category = values[name] <= min(MANY_VALUES, len(prompts) / 2)
        shared = not (only_prompt[key] or _MEASUREMENT.fullmatch(value))
        if (category or shared) and (not tie or sizes[key] > sizes[name, value, False]):
            groups[key] = Group(name, value + " (ties)" * tie, sizes[key], values[name])
    return groups
