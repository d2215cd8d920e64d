"""Reduce gcc's assembly to what decides behaviour.

The text is read as Latin-1, because a mangled name counts its length in bytes.
"""

import re
from collections.abc import Mapping, Sequence

_LETTER = r"[\w\x80-\xff]"
# Not a register or a relocation. In `.text._Z1fv` the mangled name is a symbol of its own.
_SYMBOL = re.compile(rf"(?<![%@])(?<!{_LETTER})(?:\.(?!_Z))?{_LETTER}+(?:\.(?!_Z){_LETTER}+)*")
_DEFINITION = re.compile(r"^(?:([^\s:]+):$|\t\.(?:comm|set)\t([^,]+),)", re.MULTILINE | re.ASCII)
_EXPORT = re.compile(r"^\t\.(?:globl|weak)\t(.+)$", re.MULTILINE)
_INERT = re.compile(r"\t(?:nop$|\.(?:file|ident)\t)|#")
_STRING_DATA = ("\t.string", "\t.ascii", "\t.base64")
# The C library calls these by name, so their names matter even where the program defines them.
_CALLED_FROM_OUTSIDE = {"main", "malloc", "calloc", "realloc", "free"}


def defines_main(unit: str) -> bool:
    return "\nmain:\n" in unit


def normalise(units: Sequence[str], restored: Mapping[str, str]) -> list[list[str]]:
    exported = {name for unit in units for name in _defined(unit) & _exported(unit)}
    old_names = _old_names(exported, restored)
    # Taking the name of something that is still in use would hide a change of meaning.
    in_use = {name for unit in units for name in _referenced(unit) - _private(unit)}
    if len({old_names.get(name, name) for name in in_use}) < len(in_use):
        old_names = {}
    return [_normalise_unit(unit, old_names) for unit in units]


def _normalise_unit(unit: str, old_names: Mapping[str, str]) -> list[str]:
    private, referenced = _private(unit), _referenced(unit)
    numbers: dict[str, str] = {}

    def canonical(match: re.Match[str]) -> str:
        if match[0] in private:
            return numbers.setdefault(match[0], f"<{len(numbers)}>")
        return old_names.get(match[0], match[0])

    return [
        kept + _SYMBOL.sub(canonical, symbols)
        for kept, symbols in _lines(unit)
        if kept or symbols.removesuffix(":") in referenced
    ]


def _lines(unit: str) -> list[tuple[str, str]]:
    """Each line as the part that stays as it is, and the part that can name symbols."""
    return [_split(line) for line in unit.split("\n") if line and not _INERT.match(line)]


def _split(line: str) -> tuple[str, str]:
    if line.startswith(_STRING_DATA):
        return line, ""
    if line.endswith(":") and not line.startswith("\t"):
        return "", line
    mnemonic, *operands = line.split(maxsplit=1) or [line]
    return f"{mnemonic} ", "".join(operands)


def _referenced(unit: str) -> set[str]:
    return set(_SYMBOL.findall("\n".join(symbols for kept, symbols in _lines(unit) if kept)))


def _defined(unit: str) -> set[str]:
    return {label or variable for label, variable in _DEFINITION.findall(unit)}


def _exported(unit: str) -> set[str]:
    common = set(re.findall(r"^\t\.comm\t([^,]+),", unit, re.MULTILINE))
    local = set(re.findall(r"^\t\.local\t(.+)$", unit, re.MULTILINE))
    return set(_EXPORT.findall(unit)) | (common - local)


def _private(unit: str) -> set[str]:
    return _defined(unit) - _exported(unit)


def _old_names(symbols: set[str], restored: Mapping[str, str]) -> dict[str, str]:
    plain = {
        new.encode().decode("latin-1"): old.encode().decode("latin-1")
        for new, old in restored.items()
        if old not in _CALLED_FROM_OUTSIDE
    }
    if not plain:
        return {}
    mangled = {f"{len(new)}{new}": f"{len(old)}{old}" for new, old in plain.items()}
    part = re.compile("|".join(map(re.escape, mangled)))
    return {
        symbol: part.sub(lambda match: mangled[match[0]], symbol)
        if symbol.startswith("_Z")
        else plain.get(symbol, symbol)
        for symbol in symbols
    }
