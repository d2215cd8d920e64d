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
_COMMON = re.compile(r"^\t\.comm\t([^,]+),", re.MULTILINE)
_LOCAL = re.compile(r"^\t\.local\t(.+)$", re.MULTILINE)
_INERT = re.compile(r"\t(?:nop$|\.(?:file|ident)\t)|#|$")
_STRING_DATA = ("\t.string", "\t.ascii", "\t.base64")
# The C library calls these by name, so their names matter even where the program defines them.
_CALLED_FROM_OUTSIDE = {"main", "malloc", "calloc", "realloc", "free"}


def defines_main(unit: str) -> bool:
    return "\nmain:\n" in unit


def normalise(texts: Sequence[str], restored: Mapping[str, str]) -> list[list[str]]:
    units = [_Unit(text) for text in texts]
    old_names = _old_names({name for unit in units for name in unit.exported}, restored)
    # Taking the name of something that is still in use would hide a change of meaning.
    in_use = {name for unit in units for name in unit.referenced - unit.private}
    if len({old_names.get(name, name) for name in in_use}) < len(in_use):
        old_names = {}
    return [unit.normalised(old_names) for unit in units]


class _Unit:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        # Most lines repeat, so each distinct one is read once, in order of first appearance.
        self._parts = {
            line: _split(line) for line in dict.fromkeys(self._lines) if not _INERT.match(line)
        }
        operands = "\n".join(symbols for kept, symbols in self._parts.values() if kept)
        self.referenced = set(_SYMBOL.findall(operands))
        defined = {label or variable for label, variable in _DEFINITION.findall(text)}
        common = set(_COMMON.findall(text)) - set(_LOCAL.findall(text))
        self.exported = defined & {*_EXPORT.findall(text), *common}
        self.private = defined - self.exported

    def normalised(self, old_names: Mapping[str, str]) -> list[str]:
        """Without unused labels, and with private symbols numbered, as their names mean nothing."""
        numbers: dict[str, str] = {}

        def canonical(match: re.Match[str]) -> str:
            if match[0] in self.private:
                return numbers.setdefault(match[0], f"<{len(numbers)}>")
            return old_names.get(match[0], match[0])

        rewritten = {
            line: kept + _SYMBOL.sub(canonical, symbols)
            for line, (kept, symbols) in self._parts.items()
            if kept or symbols.removesuffix(":") in self.referenced
        }
        return [rewritten[line] for line in self._lines if line in rewritten]


def _split(line: str) -> tuple[str, str]:
    """The part of a line that stays as it is, and the part that can name symbols."""
    if line.startswith(_STRING_DATA):
        return line, ""
    if line.endswith(":") and not line.startswith("\t"):
        return "", line
    mnemonic, *operands = line.split(maxsplit=1) or [line]
    return f"{mnemonic} ", "".join(operands)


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
