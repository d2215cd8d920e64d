"""How C++ is read."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import tree_sitter_cpp

from voirdire.languages.c import grammar as c
from voirdire.syntax.grammar import words

_KEYWORDS = (c.GRAMMAR.keywords - {"restrict"}) | words("""
    alignas alignof and and_eq bitand bitor bool catch char16_t char32_t class compl const_cast
    constexpr consteval constinit decltype delete dynamic_cast explicit false friend mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public
    reinterpret_cast static_assert static_cast template this thread_local throw true try typeid
    typename using virtual wchar_t xor xor_eq concept requires co_await co_return co_yield
""")

GRAMMAR = replace(
    c.GRAMMAR,
    library=Path(__file__).with_name("library.json"),
    tree_sitter=tree_sitter_cpp.language,
    lex=partial(c.lex, _KEYWORDS),
    keywords=_KEYWORDS,
    # `vector<int> v(n);` is a variable that looks like a prototype.
    bind=partial(c.bind, True),
    bodies=partial(c.bodies, frozenset()),
    accessors=words(". -> ::"),
    own_receivers=words("this"),
    protocol_names=words("main begin end"),
    members_stand_bare=True,
    value_keywords=words("this true false sizeof"),
    type_lists=True,
)
