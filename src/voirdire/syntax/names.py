"""Which names in a program are the student's own, and which token means which.

A symbol is a spelling in one of two name spaces: members, and everything else. Scopes decide
whether a token belongs to that symbol or to the library, so a local `count` is not `std::count`.
Types are not inferred. Where a token could mean either, as in `thing.size()`, the symbol is
`shared` with the library: it can be neither renamed nor hidden without changing the meaning.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from voirdire.core.program import Program
from voirdire.syntax.grammar import Aspect, Declaration, Role
from voirdire.syntax.library import library
from voirdire.syntax.source import Source, source_of
from voirdire.syntax.tokens import Kind, text_at

_MEMBER_ROLES = (Role.FIELD, Role.METHOD)
_REFERENCE_ROLES = (Role.KEYWORD_ARGUMENT, Role.IMPORT)

EMOJI = r"\U0001f300-\U0001faff"
"""Some compilers take them in names."""


@dataclass(eq=False, slots=True)
class Symbol:
    spelling: str
    roles: set[Role] = field(default_factory=set)
    """Empty if nothing declares it."""
    local: bool = True
    """Every declaration is inside a function."""
    fixed: bool = False
    """Something other than its tokens depends on its spelling."""
    may_override: bool = False
    shared: bool = False

    @property
    def is_stray(self) -> bool:
        """Characters that stand where a name could, and are none."""
        return not self.roles and not re.sub(f"[${EMOJI}]", "_", self.spelling).isidentifier()


class Names:
    """A program's sources, and for each a map from token index to symbol.

    A name that is in no map is the library's. `supplied` are further names that the assignment
    provides, such as the modules that its prelude imports.
    """

    def __init__(self, program: Program, supplied: frozenset[str] = frozenset()) -> None:
        self.sources = [source_of(program.language, file) for file in program.files]
        self._declared: dict[tuple[bool, str], Symbol] = {}
        self._undeclared: dict[tuple[bool, str], Symbol] = {}
        self.symbols = [self._declare(source) for source in self.sources]
        pending = list(map(self._resolve_scopes, self.sources, self.symbols, strict=True))
        mentioned = {
            source.tokens[index].text
            for source, indices in zip(self.sources, pending, strict=True)
            for index in indices
        }
        self.library = library(program.language, mentioned | supplied)
        for source, symbols, indices in zip(self.sources, self.symbols, pending, strict=True):
            self._resolve_rest(source, symbols, indices)
        for symbol in self._declared.values():
            symbol.shared |= self._is_called_by_library(symbol)

    @cached_property
    def observes(self) -> frozenset[Aspect]:
        return frozenset().union(*(source.observes for source in self.sources))

    def _declare(self, source: Source) -> dict[int, Symbol]:
        symbols = {}
        for declaration in source.declarations:
            if declaration.role in _REFERENCE_ROLES:
                continue
            spelling = source.tokens[declaration.token].text
            key = (declaration.role in _MEMBER_ROLES, spelling)
            symbol = self._declared.get(key) or self._declared.setdefault(key, Symbol(spelling))
            symbol.roles.add(declaration.role)
            symbol.local &= declaration.end is not None and not key[0]
            symbol.fixed |= declaration.fixed
            symbol.may_override |= declaration.may_override
            symbols[declaration.token] = symbol
        return symbols

    def _resolve_scopes(self, source: Source, symbols: dict[int, Symbol]) -> list[int]:
        """Bind each bare name to the innermost declaration in scope. Returns those left over."""
        tokens, grammar = source.tokens, source.grammar
        references = {each.token for each in source.declarations if each.role in _REFERENCE_ROLES}
        upcoming = sorted(
            (each for each in source.declarations if each.token not in references),
            key=lambda each: (-each.start, _end(each, tokens)),
        )
        in_scope: dict[tuple[str, bool], list[Declaration]] = defaultdict(list)
        pending = []
        for index, token in enumerate(tokens):
            if token.kind is not Kind.NAME:
                continue
            while upcoming and upcoming[-1].start <= index:
                opened = upcoming.pop()
                is_method = grammar.methods_apart and opened.role is Role.METHOD
                in_scope[tokens[opened.token].text, is_method].append(opened)
            qualified = index > 0 and tokens[index - 1].text in grammar.accessors
            if index in symbols:
                if qualified and Role.FIELD in symbols[index].roles:
                    pending.append(index)  # `sys.stdin = ...` declares nothing
                continue
            if not qualified and index not in references:
                called = grammar.methods_apart and text_at(tokens, index + 1) == "("
                stack = in_scope[token.text, called]
                while stack and _end(stack[-1], tokens) <= index:
                    stack.pop()
                if stack:
                    symbols[index] = symbols[stack[-1].token]
                    continue
            pending.append(index)
        return pending

    def _resolve_rest(self, source: Source, symbols: dict[int, Symbol], pending: list[int]) -> None:
        references = {
            each.token: each for each in source.declarations if each.role in _REFERENCE_ROLES
        }
        for index in pending:
            symbols.pop(index, None)
            if reference := references.get(index):
                symbol = self._reference(source, symbols, reference)
            elif text_at(source.tokens, index - 1) in source.grammar.accessors:
                symbol = self._member(source, symbols, index)
            else:
                symbol = self._bare(source, index)
            if symbol:
                symbols[index] = symbol

    def _reference(
        self, source: Source, symbols: dict[int, Symbol], reference: Declaration
    ) -> Symbol | None:
        spelling = source.tokens[reference.token].text
        own = self._declared.get((False, spelling))
        if own:
            own.fixed = True
        if reference.role is Role.KEYWORD_ARGUMENT:
            own = own or self._declared.get((True, spelling))
            callee = symbols.get(reference.start - 1)
            if own and callee and callee.roles:
                return own
        if self._is_library(spelling, member=True):
            return None
        return own or self._unknown(False, spelling)

    def _member(self, source: Source, symbols: dict[int, Symbol], index: int) -> Symbol | None:
        tokens = source.tokens
        spelling = tokens[index].text
        outer = self._declared.get((False, spelling))
        if outer and Role.MACRO in outer.roles:
            return outer
        in_library = self._is_library(spelling, member=True)
        receiver = symbols.get(index - 2)
        named_receiver = index >= 2 and tokens[index - 2].kind is Kind.NAME
        if in_library and named_receiver and receiver is None:
            return None
        own_receiver = text_at(tokens, index - 2) in source.grammar.own_receivers or (
            receiver is not None and Role.TYPE in receiver.roles
        )
        if member := self._declared.get((True, spelling)):
            if in_library and not own_receiver:
                if not (source.grammar.members_are_values or _fits(member, source, index)):
                    return None
                member.shared = True
            return member
        # A nested type, a function in a namespace, or something in another of the student's files.
        through_module = receiver is not None and not receiver.roles and not in_library
        if outer and not outer.local:
            is_type = Role.TYPE in outer.roles and not in_library
            if is_type or through_module or own_receiver or tokens[index - 1].text == "::":
                outer.fixed = True
                return outer
        return None if in_library else self._unknown(True, spelling)

    def _bare(self, source: Source, index: int) -> Symbol | None:
        spelling = source.tokens[index].text
        in_library = self._is_library(spelling, member=False)
        outer = self._declared.get((False, spelling))
        member = self._declared.get((True, spelling))
        if outer and not outer.local:
            outer.shared |= in_library and Role.TYPE not in outer.roles
            return outer
        # Inherited, or used in a method that is defined outside its class.
        if member and (
            (not in_library or _fits(member, source, index))
            if source.grammar.members_stand_bare
            else not (in_library or outer)
        ):
            member.shared |= in_library
            return member
        if outer and in_library:
            # A macro's body can name its caller's variables, and so can a loop macro's body.
            if source.skeleton[index] and not _is_plain_value(source, index):
                return None
            outer.shared = True
        return outer or (None if in_library else self._unknown(False, spelling))

    def _is_called_by_library(self, symbol: Symbol) -> bool:
        if symbol.local:
            return False
        if symbol.spelling in self.sources[0].grammar.protocol_names:
            return bool(symbol.roles & {Role.FUNCTION, Role.METHOD})
        special = symbol.may_override or symbol.spelling.startswith("__")
        return special and symbol.spelling in self.library.members

    def _is_library(self, spelling: str, *, member: bool) -> bool:
        known = self.library.members if member else self.library.names
        return spelling in known or spelling in self.sources[0].grammar.protocol_names

    def _unknown(self, member: bool, spelling: str) -> Symbol:
        return self._undeclared.setdefault((member, spelling), Symbol(spelling, local=False))


def _end(declaration: Declaration, tokens: Sequence[object]) -> int:
    return len(tokens) if declaration.end is None else declaration.end


def _fits(member: Symbol, source: Source, index: int) -> bool:
    """Is the token used as `member` is declared: called if a method, and not if a field?"""
    called = text_at(source.tokens, index + 1) == "("
    called |= text_at(source.tokens, index - 1) == source.grammar.method_reference
    return (Role.METHOD if called else Role.FIELD) in member.roles


def _is_plain_value(source: Source, index: int) -> bool:
    """Is it assigned to or indexed, as a library's functions and types never are?"""
    return text_at(source.tokens, index + 1) in ("=", "+=", "-=", "++", "--", "[")
