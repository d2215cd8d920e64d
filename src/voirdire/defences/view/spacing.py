"""Spaces between the words of a line, as a formatter would put them."""

from collections.abc import Mapping, Sequence

from voirdire.syntax.grammar import Role, words
from voirdire.syntax.names import Symbol
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import CLOSERS, Kind

_NO_SPACE_BEFORE = words(", ; ) ] . ::")
_NO_SPACE_AFTER = words("( [ . :: ! ~ @")
_PREFIXES = words("- + * ** & ++ --")
_VALUES = (Kind.NAME, Kind.NUMBER, Kind.STRING)
_TYPE_WORDS = words("int long char double float boolean bool byte short")
_IN_FSTRING = (Kind.TEXT, Kind.SPEC)
_TEMPLATE_WORDS = words("template static_cast")


def joined(source: Source, symbols: Mapping[int, Symbol], shown: Sequence[str], line: range) -> str:
    tokens, grammar = source.tokens, source.grammar
    arrow = "->" if "->" in grammar.accessors else None
    pieces: list[str] = []
    glued = True  # to the next word
    after_value = False
    angles = fstrings = 0
    for index in line:
        kind, word = tokens[index].kind, shown[index]
        if not word:
            continue
        tight, glued = glued, False
        is_value = kind in _VALUES or word in CLOSERS or word in grammar.value_keywords
        if kind is Kind.OPERATOR:
            if word in ("(", "["):
                follows = after_value or (word == "[" and tokens[index - 1].text in _TYPE_WORDS)
                tight = (tight or follows) and not _opens_object_macro(source, index)
            elif (
                word in ("++", "--")
                and after_value
                and source.skeleton[index + 1 : index + 2] != ["x"]
            ):
                tight = is_value = True
            elif word in _PREFIXES:
                glued = not after_value or word in ("++", "--")
                # `- -x` is not `--x`.
                tight = tight and pieces[-1:] != [word[0]]
            elif word == "<" and grammar.type_lists and _opens_type_list(source, symbols, index):
                tight = glued = True
                angles += 1
            elif angles and not word.strip(">"):
                tight = is_value = True
                angles = max(0, angles - len(word))
            elif word == arrow or (word in "{}" and fstrings):
                tight = glued = True
            elif word in ":{}" and (grammar.tight_colons or (word == ":" and index == line[-1])):
                tight, glued = tight or word != "{", word == "{"
            tight = tight or (word in _NO_SPACE_BEFORE and (word != "." or after_value))
            glued = glued or word in _NO_SPACE_AFTER
        elif kind is Kind.QUOTE:
            glued = word != '"'
            tight, is_value = tight or not glued, not glued
            fstrings += 1 if glued else -1
        elif kind in _IN_FSTRING:
            tight = glued = True
        if not tight:
            pieces.append(" ")
        pieces.append(word)
        after_value = is_value
    return "".join(pieces)


def _opens_object_macro(source: Source, index: int) -> bool:
    """`#define N (1)` and `#define N(1)` differ by the space alone."""
    tokens = source.tokens
    is_first = index > 1 and tokens[index - 2].text == "#define"
    return is_first and tokens[index - 1].end != tokens[index].start


def _opens_type_list(source: Source, symbols: Mapping[int, Symbol], index: int) -> bool:
    before = source.tokens[index - 1]
    if before.kind is not Kind.NAME:
        return before.kind is Kind.KEYWORD and before.text in _TEMPLATE_WORDS
    if symbol := symbols.get(index - 1):
        return Role.TYPE in symbol.roles
    return source.tokens[index - 2].text not in (".", "->") and not before.text.isupper()
