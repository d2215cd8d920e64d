"""What each token is shown as."""

import re
from collections import defaultdict
from collections.abc import Mapping

from voirdire.core.assignment import Assignment
from voirdire.defences.view.numbers import Numbers, tables
from voirdire.defences.view.placeholders import Numbering, placeholder
from voirdire.defences.view.strings import Strings
from voirdire.defences.view.vocabulary import vocabulary
from voirdire.syntax.grammar import Role, words
from voirdire.syntax.library import headers
from voirdire.syntax.literals import Literal, literal, unescaped
from voirdire.syntax.names import Names, Symbol
from voirdire.syntax.required import keyword_arguments
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind

_STEMS = {
    Role.MACRO: "MACRO",
    Role.TYPE: "Type",
    Role.FUNCTION: "fn",
    Role.METHOD: "fn",
    Role.FIELD: "field",
    Role.VARIABLE: "var",
    Role.LABEL: "label",
}
_DIRECTIVES = words("""
    # #include #define #undef #if #ifdef #ifndef #elif #else #endif #pragma #error #warning #line
""")
_FORMAT_SPEC = re.compile(r"(?:![rsa])?:?[-+<>^=#\d.,_ *]{0,10}[bcdeEfFgGnosxX%]?")
_AS_WRITTEN = (Kind.KEYWORD, Kind.OPERATOR, Kind.LINE, Kind.DIRECTIVE_END)


class Blinder:
    """Numbers run on from one file to the next, so one thing has one name everywhere."""

    def __init__(
        self,
        names: Names,
        assignment: Assignment,
        required: frozenset[str],
        filenames: Mapping[str, str],
    ) -> None:
        """`filenames` maps each file's own base name to the one that it has in the view."""
        self._required = required
        # Without a parser, a name that seems undeclared is no fault of the student's.
        has_parser = all(each.grammar.tree_sitter for each in names.sources)
        self._unknown = "undeclared" if has_parser else "name"
        self._keyword_arguments = keyword_arguments(assignment)
        self._filenames = filenames
        self._literals = {source: _literals(source) for source in names.sources}
        values = [each.value for found in self._literals.values() for each in found.values()]
        self.strings = Strings(values, vocabulary(assignment))
        self._numbers = Numbers(
            [token for each in names.sources for token in each.tokens if token.kind is Kind.NUMBER]
        )
        self._numberings: dict[str, Numbering] = defaultdict(Numbering)
        self.names: dict[Symbol, str] = {}

    def blind(self, source: Source, symbols: Mapping[int, Symbol]) -> list[str]:
        """A word for each token, which is empty where another speaks for it."""
        summaries = {
            index: summary if index == span.start else ""
            for span, summary in tables(source.tokens)
            for index in span
        }
        literals = self._literals[source]
        shown = []
        for index, (kind, text, _, _) in enumerate(source.tokens):
            if index in summaries:
                text = summaries[index]
            elif kind is Kind.NAME:
                if symbol := symbols.get(index):
                    text = self.names.get(symbol) or self._name(symbol)
            elif kind is Kind.NUMBER:
                text = self._numbers.shown(text)
            elif index in literals:
                text = self._string(literals[index], source)
            elif kind not in _AS_WRITTEN:
                text = self._other(kind, text, source)
            shown.append(text)
        return shown

    def _name(self, symbol: Symbol) -> str:
        spelling = symbol.spelling
        supplied = self._keyword_arguments if symbol.local else self._required
        if symbol.shared or spelling in supplied:
            name = spelling
        elif symbol.is_stray:
            name = placeholder("stray characters")
        else:
            stem = next((_STEMS[role] for role in _STEMS if role in symbol.roles), self._unknown)
            name = f"{stem}{self._numberings[stem](symbol)}"
        return self.names.setdefault(symbol, name)

    def _string(self, string: Literal, source: Source) -> str:
        if not string.quote:  # the text of an f-string
            return self.strings.shown(string.value, '"')
        quote = '"' if source.grammar.quotes_alike else string.quote[0]
        prefix = string.prefix.replace("r", "").replace("R", "")
        return prefix + quote + self.strings.shown(string.value, quote) + quote * string.closed

    def _other(self, kind: Kind, text: str, source: Source) -> str:
        if kind is Kind.QUOTE:
            return text.strip("rR\"'").lower() + '"'
        if kind is Kind.HEADER:
            if text[1:-1] in headers(source.language):
                return text
            own = self._filenames.get(text[1:-1].rpartition("/")[2])
            return f'"{own or placeholder("unknown header")}"'
        if kind is Kind.SPEC:
            return text if _FORMAT_SPEC.fullmatch(text) else f":{placeholder('format')}"
        if kind is Kind.DIRECTIVE:
            return text if text in _DIRECTIVES else f"#{placeholder('unknown directive')}"
        return text if text.isascii() and text.isprintable() else placeholder("stray characters")


def _literals(source: Source) -> dict[int, Literal]:
    return {
        index: literal(token, fenced_raw=source.grammar.fenced_raw_strings)
        if token.kind is Kind.STRING
        else Literal("", "", unescaped(token.text), closed=True)
        for index, token in enumerate(source.tokens)
        if token.kind is Kind.STRING or token.kind is Kind.TEXT
    }
