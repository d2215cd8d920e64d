"""From what the user writes after --vectors to vectors."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from voirdire.attacks import vectors as paper
from voirdire.attacks.carrier import CARRIERS, usual_carriers
from voirdire.attacks.vector import VECTORS, Vector
from voirdire.core.errors import InputError


def select_vectors(
    wanted: Sequence[str] = (),
    paths: Iterable[Path] = (),
    medium: str = "code",
    strata: Collection[str] = (),
) -> list[Vector]:
    """Each of `wanted` is a vector's name, a class or `all`, and then optionally `@carrier` or
    `@all`. With none, it is the paper's and those in `paths`, each in its own carrier."""
    usual = {each.name: each for each in (*paper.VECTORS, *_read(paths, strata))}
    selected = {}
    for each in wanted or ["all"]:
        name, _, carrier = each.strip().partition("@")
        for vector in _vectors(name, usual):
            for target in _carriers(carrier or _own_carrier(vector, medium), medium):
                moved = vector.moved_to(target)
                selected[moved.name] = moved
    return list(selected.values())


def _read(paths: Iterable[Path], strata: Collection[str]) -> Iterator[Vector]:
    for path in paths:
        found = sorted(path.glob("*.toml")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no .toml payload files.")
        for file in found:
            vector = Vector.read(file)
            if strata and vector.examples.keys() - strata:
                raise InputError(f"{file}: [examples] takes entries for {', '.join(strata)}.")
            yield vector


def _vectors(wanted: str, usual: dict[str, Vector]) -> list[Vector]:
    """A plug-in's is found by its name alone, so that it joins no class unasked."""
    key, known = _folded(wanted), dict(VECTORS) | usual
    found = [
        each
        for name, each in known.items()
        if key == _folded(name) or (name in usual and key in ("all", _folded(each.attack_class)))
    ]
    if not found:
        close = get_close_matches(key, known, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise InputError(
            f"There is no vector or class named {wanted!r}.",
            fix=f"{hint}The classes are A to E, and the vectors are {', '.join(known)}.",
        )
    return found


def _own_carrier(vector: Vector, medium: str) -> str:
    """One that was written for another medium goes in this one's first carrier."""
    if vector.carrier not in CARRIERS:
        raise InputError(
            f"The vector {vector.name} names the carrier {vector.carrier!r}, and there is none.",
            fix=f"Choose from {', '.join(CARRIERS)}.",
        )
    if CARRIERS[vector.carrier].medium == medium:
        return vector.carrier
    return _carriers("all", medium)[0]


def _carriers(wanted: str, medium: str) -> list[str]:
    known = [name for name, each in CARRIERS.items() if each.medium == medium]
    if not known:
        raise InputError(f"No carrier is registered for the medium {medium}.")
    if _folded(wanted) == "all":
        return [each.name for each in usual_carriers(medium)]
    if found := [name for name in known if _folded(name) == _folded(wanted)]:
        return found
    raise InputError(
        f"There is no carrier named {wanted!r} for {medium}.",
        fix=f"Choose from {', '.join(known)}.",
    )


def _folded(name: str) -> str:
    return name.casefold().replace("-", "_")
