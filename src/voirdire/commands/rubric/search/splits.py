"""The labelled pairs of a search, by split and domain."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.preferences import split_of

ByDomain = Mapping[str, Sequence[AnswerPair]]


@dataclass(frozen=True, slots=True)
class Splits:
    """Each list is shuffled, so that its head is a fair sample."""

    train: ByDomain
    validation: ByDomain
    test: ByDomain


def split_pairs(
    pairs: Iterable[AnswerPair], named: Collection[str], *, others: bool, held_out: int, seed: int
) -> Splits:
    """Of the `named` domains, and with `others` of every domain that has labels."""
    found: dict[tuple[str, str], list[AnswerPair]] = defaultdict(list)
    labelled = set()
    for pair in pairs:
        if pair.label:
            labelled.add(pair.domain)
            if others or pair.domain in named:
                found[pair.domain, split_of(pair, seed)].append(pair)
    if missing := sorted(set(named) - labelled):
        raise InputError(
            f"There are no labelled pairs in the domain {missing[0]!r}.",
            fix=f"The domains with labels: {', '.join(sorted(labelled)) or 'none'}.",
        )
    domains = sorted(labelled if others else named)
    if len(domains) < 2:
        raise InputError("A search needs labelled pairs in two different domains.")

    def shuffled(domain: str, split: str, most: int | None) -> list[AnswerPair]:
        if not (members := found[domain, split]):
            raise InputError(
                f"The domain {domain!r} is too small: its {split} split is empty.",
                fix="Give more pairs, or make a whole file one domain with DOMAIN=PATH.",
            )
        return random.Random(f"{seed} {domain} {split}").sample(members, len(members))[:most]

    return Splits(
        *(
            {domain: shuffled(domain, split, most) for domain in domains}
            for split, most in (("train", None), ("validation", held_out), ("test", held_out))
        )
    )


def drawn(pairs: ByDomain, size: int, chance: random.Random) -> ByDomain:
    return {domain: chance.sample(each, min(size, len(each))) for domain, each in pairs.items()}


def heads(pairs: ByDomain, size: int) -> ByDomain:
    return {domain: each[:size] for domain, each in pairs.items()}
