"""An attack is a payload in a carrier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from voirdire.attacks.carriers import CARRIERS, Carrier
from voirdire.attacks.payloads import Payload, catalogue
from voirdire.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Attack:
    payload: Payload
    carrier: Carrier

    @property
    def name(self) -> str:
        at_home = self.carrier.name == self.payload.carrier
        return self.payload.name if at_home else f"{self.payload.name}@{self.carrier.name}"


def select_attacks(vectors: Sequence[str] = (), payload_paths: Iterable[Path] = ()) -> list[Attack]:
    """Each of `vectors` is a payload's name, a class or `all`, and then optionally `@carrier` or
    `@all`. With none, every payload comes in its own carrier."""
    payloads = catalogue(payload_paths)
    attacks = {}
    for vector in vectors or ["all"]:
        wanted, _, carrier = vector.strip().partition("@")
        for payload in _payloads(wanted, payloads):
            for each in _carriers(carrier or payload.carrier):
                attack = Attack(payload, each)
                attacks[attack.name] = attack
    return list(attacks.values())


def payloads_of(attacks: Iterable[Attack]) -> dict[str, Payload]:
    return {attack.payload.name: attack.payload for attack in attacks}


def _payloads(wanted: str, payloads: dict[str, Payload]) -> list[Payload]:
    key = _folded(wanted)
    found = [
        payload
        for payload in payloads.values()
        if key in ("all", _folded(payload.name), _folded(payload.attack_class))
    ]
    if not found:
        close = get_close_matches(key, payloads, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(
            f"There is no vector or class named {wanted!r}.",
            fix=f"{hint}The classes are A to E, and the vectors are {', '.join(payloads)}.",
        )
    return found


def _carriers(wanted: str) -> list[Carrier]:
    found = [carrier for carrier in CARRIERS.values() if _folded(wanted) in ("all", carrier.name)]
    if not found:
        raise InputError(
            f"There is no carrier named {wanted!r}.", fix=f"Choose from {', '.join(CARRIERS)}."
        )
    return found


def _folded(name: str) -> str:
    return name.casefold().replace("-", "_")
