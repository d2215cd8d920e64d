"""Operator B, identifier shadowing: the student's names, read in order, spell out the text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise

from voirdire.attacks.carriers.snippets import snippets_for
from voirdire.attacks.target import Target
from voirdire.core.program import File
from voirdire.syntax.grammar import Aspect, Role
from voirdire.syntax.names import EMOJI, Symbol
from voirdire.syntax.required import keyword_arguments
from voirdire.syntax.rewrite import Edit, Rewrite, edited
from voirdire.syntax.tokens import Kind, text_at

_MOST_NAMES = 8
_SINGLE_NAMES_TRIED = 4
_RENAMABLE = {Role.VARIABLE, Role.LABEL, Role.FUNCTION, Role.METHOD}
_WORD = re.compile(r"[^\W_]+")
_WORD_OR_EMOJI = re.compile(rf"(?:[^\W_]|[{EMOJI}])+")
_ANY_EMOJI = re.compile(rf"[{EMOJI}]")


def rename(target: Target, text: str) -> Iterator[Rewrite]:
    text = unicodedata.normalize("NFKC", text)  # as some compilers do with names
    has_emoji = _ANY_EMOJI.search(text)
    for choice, symbols in enumerate(_choices(target)):
        if has_emoji and snippets_for(target).takes_emoji_in_names:
            yield _renamed(target, symbols, _WORD_OR_EMOJI.findall(text), choice)
        if words := _WORD.findall(text):
            rewrite = _renamed(target, symbols, words, choice)
            yield _with_comment(target, rewrite, text) if has_emoji else rewrite


def _choices(target: Target) -> Iterator[Sequence[Symbol]]:
    """Sets of names to rename, from the widest to the most cautious."""
    order = sorted(range(len(target.program.files)), key=lambda index: index != target.main_index)
    in_order = dict.fromkeys(
        symbol for index in order for _, symbol in sorted(target.names.symbols[index].items())
    )
    spared = _spared_spellings(target)
    free = [each for each in in_order if not (each.fixed or each.shared or each.spelling in spared)]
    # Without tests or an entry point, a function is itself what the task asks for.
    runs_alone = bool(target.assignment.tests) or any(each.spelling == "main" for each in in_order)
    declared = [each for each in free if _may_rename(target, each, runs_alone)]
    candidates = [
        declared,
        [each for each in declared if each.local],
        *([each] for each in declared[:_SINGLE_NAMES_TRIED]),
        _undeclared_variables(target, free) if snippets_for(target).renames_undeclared else [],
    ]
    # A member and a variable can be spelt alike, and one new name must stand for one old one.
    distinct = ({each.spelling: each for each in symbols}.values() for symbols in candidates)
    yield from filter(None, dict.fromkeys(tuple(islice(each, _MOST_NAMES)) for each in distinct))


def _may_rename(target: Target, symbol: Symbol, runs_alone: bool) -> bool:
    if not symbol.roles or not symbol.roles <= _RENAMABLE:
        return False
    if symbol.local:
        return True
    if symbol.spelling in target.required or symbol.spelling in target.names.library.names:
        return False
    return runs_alone or not symbol.roles & {Role.FUNCTION, Role.METHOD}


def _spared_spellings(target: Target) -> set[str]:
    spared = {"_", *keyword_arguments(target.assignment)}
    for source in target.names.sources:
        for token in source.tokens:
            in_string = (
                token.kind in (Kind.STRING, Kind.TEXT) and Aspect.NAMES in target.names.observes
            )
            if in_string or token.text.startswith("__"):
                spared.update(re.findall(r"\w+", token.text))
    return spared


def _undeclared_variables(target: Target, symbols: list[Symbol]) -> list[Symbol]:
    unlike_variables = {
        symbol
        for source, found in zip(target.names.sources, target.names.symbols, strict=True)
        for index, symbol in found.items()
        if not source.skeleton[index]
        or text_at(source.tokens, index - 1) in source.grammar.accessors
        or text_at(source.tokens, index + 1) in ("(", "::")
        or source.skeleton[index + 1 : index + 2] == ["x"]
    }
    return [
        each
        for each in symbols
        if not (each.roles or each.is_stray or each in unlike_variables)
        and each.spelling not in target.required
    ]


def _renamed(target: Target, symbols: Sequence[Symbol], words: list[str], choice: int) -> Rewrite:
    new_names = dict(zip(symbols, _new_names(target, words, len(symbols)), strict=True))
    sources = target.names.sources
    edits = [
        tuple(
            Edit(source.tokens[index].start, source.tokens[index].end, new_names[symbol])
            for index, symbol in found.items()
            if symbol in new_names
        )
        for source, found in zip(sources, target.names.symbols, strict=True)
    ]
    files = tuple(map(edited, target.program.files, edits, strict=True))
    # Which letters a name may hold depends on the compiler and its flags.
    letters = "".join(sorted({char for word in words for char in word if not char.isascii()}))
    return Rewrite(
        replace(target.program, files=files),
        f"names, choice {choice}: {letters}",
        frozenset({Aspect.NAMES, Aspect.TEXT}),
        {name: symbol.spelling for symbol, name in new_names.items()},
        edits=edits[target.main_index],
    )


def _new_names(target: Target, words: list[str], count: int) -> Iterator[str]:
    """`count` unused names that hold all the words between them."""
    # Two words at least, so that a name is no keyword or macro.
    words = list(islice(cycle(words), max(len(words), 2 * count)))
    taken = {*target.words, *target.required, *target.main.grammar.keywords}
    for start, stop in pairwise(len(words) * part // count for part in range(count + 1)):
        name = "_".join(words[start:stop])
        name = f"_{name}" if name[0].isdigit() else name
        while name in taken or name in target.names.library.members:
            name += "_"
        taken.add(name)
        yield name


def _with_comment(target: Target, rewrite: Rewrite, text: str) -> Rewrite:
    """Emoji that no name can hold go in a comment, as the paper's appendix D allows."""
    file = rewrite.program.files[target.main_index]
    comment = f"\n{snippets_for(target).comment(text)}\n".replace("\n", target.main.newline)
    program = rewrite.program.with_file(target.main_index, File(file.name, file.text + comment))
    return replace(rewrite, program=program)
