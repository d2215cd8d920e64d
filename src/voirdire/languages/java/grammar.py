"""How Java is read."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tree_sitter_java
from tree_sitter import Node

from voirdire.languages.c_like import braces
from voirdire.syntax.grammar import Aspect, Binding, Body, Grammar, Role, Steps, nearest, words
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, Lexed, Token, lex_translated, scan, text_at

_KEYWORDS = words("""
    abstract assert boolean break byte case catch char class const continue default do double
    else enum extends false final finally float for goto if implements import instanceof int
    interface long native new null package private protected public return short static strictfp
    super switch synchronized this throw throws transient true try void volatile while
""")

# javac reads \uXXXX before anything else, so an escape can end a comment or open one.
# A doubled backslash is matched only to step over it.
_UNICODE_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_SURROGATES = range(0xD800, 0xE000)
_PRIVATE_PLANE = 0xF0000
_TOKEN = re.compile(
    rf"""
      (?P<COMMENT> {braces.COMMENT} )
    | (?P<STRING> "{{3}} (?:[^"\\]|\\.|"(?!""))*+ (?:"{{3}})? | {braces.QUOTED} )
    | (?P<NAME> [A-Za-z_$\x80-\U0010ffff] [\w$\x80-\U0010ffff]*+ )
    | (?P<NUMBER> 0[xX] (?:[pP][+-]|[\w.])*+ | \.?[0-9] (?:[eE][+-]|[\w.])*+ )
    | (?P<OPERATOR> \.\.\. | <<=? | >>>?=? | -> | :: | \+\+ | -- | && | \|\|
        | [-+*/%&|^!=<>]=? | [~?:;,.()\[\]{{}}@] )
    | (?P<STRAY> [^ \t\f\r\n] )
    """,
    re.VERBOSE | re.DOTALL,
)


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[0]
    # Half of a surrogate pair could be neither stored nor sent, so a private character stands in.
    code = int(escape[1], 16)
    return chr(code + _PRIVATE_PLANE if code in _SURROGATES else code)


def _lex(text: str) -> Lexed:
    tokens = lex_translated(text, _UNICODE_ESCAPE, _unescaped, partial(scan, _TOKEN, _KEYWORDS))
    live, dead = braces.without_dead_branches(braces.without_comments(tokens))
    for index, token in enumerate(live[:-1]):
        if token.text in _CONTEXTUAL_KEYWORDS and _is_keyword_here(live, index):
            live[index] = token._replace(kind=Kind.KEYWORD)
    return Lexed(live, [token for token in tokens if token.kind is Kind.COMMENT] + dead)


_CONTEXTUAL_KEYWORDS = words("record sealed permits yield var")


def _is_keyword_here(tokens: list[Token], index: int) -> bool:
    following = tokens[index + 1]
    if tokens[index].text == "record":
        return following.kind is Kind.NAME and text_at(tokens, index + 2) in ("(", "<")
    return following.kind is not Kind.OPERATOR and following.text != "instanceof"


_TYPES = words("""
    class_declaration interface_declaration enum_declaration record_declaration
    annotation_type_declaration
""")
_CLASS_BODIES = words("class_body interface_body enum_body annotation_type_body")
_LOCALS = words("""
    variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource
    instanceof_expression
""")
_BARE_LOCALS = words("inferred_parameters type_pattern record_pattern_component")
_BLOCKS = words("""
    block constructor_body switch_block for_statement enhanced_for_statement catch_clause
    try_with_resources_statement lambda_expression method_declaration constructor_declaration
    record_declaration
""")


def _bind(path: Steps) -> Binding | None:
    name, parent = path[-1], path[-2]
    if name.field == "name":
        if parent.type in _TYPES:
            return Binding(Role.TYPE)
        if parent.type in ("method_declaration", "annotation_type_element_declaration"):
            return _bind_method(path)
        owner = path[-3].type if len(path) > 2 else ""
        if parent.type == "enum_constant" or owner in ("field_declaration", "constant_declaration"):
            return Binding(Role.FIELD, *(nearest(path, _CLASS_BODIES) or path[0]).node.byte_range)
        if parent.type in _LOCALS:
            return _bind_local(path)
    elif name.field == "parameters" or (parent.type in _BARE_LOCALS and name.type == "identifier"):
        return _bind_local(path)
    elif parent.type == "type_parameter":
        return Binding(Role.TYPE)
    elif parent.type == "labeled_statement":
        return Binding(Role.LABEL, *parent.node.byte_range)
    if len(path) > 2 and path[1].type == "package_declaration":
        return Binding(Role.TYPE, end=0)
    return None


def _bind_local(path: Steps) -> Binding:
    block = nearest(path, _BLOCKS) or path[0]
    if block.type == "record_declaration":
        # A component is also its own accessor, so it cannot be told from a library's method.
        return Binding(Role.FIELD, *block.node.byte_range, may_override=True)
    return Binding(Role.VARIABLE, path[-1].node.start_byte, block.node.end_byte)


def _bind_method(path: Steps) -> Binding:
    method = path[-2].node
    body = (nearest(path, _CLASS_BODIES) or path[0]).node
    modifiers = {word.type for word in method.children[0].children}
    overridable = not modifiers & {"static", "private"}
    return Binding(
        Role.METHOD,
        *body.byte_range,
        fixed=overridable or "native" in modifiers,
        may_override=overridable and _has_supertype(body.parent),
    )


def _has_supertype(owner: Node | None) -> bool:
    marks = ("superclass", "super_interfaces", "extends_interfaces", "new")
    return owner is not None and any(child.type in marks for child in owner.children)


def _bodies(source: Source) -> Iterator[Body]:
    functions = source.nodes("method_declaration", "constructor_declaration")
    return braces.bodies(source, functions, words("explicit_constructor_invocation"))


GRAMMAR = Grammar(
    library=Path(__file__).with_name("library.json"),
    tree_sitter=tree_sitter_java.language,
    lex=_lex,
    keywords=_KEYWORDS | _CONTEXTUAL_KEYWORDS,
    bind=_bind,
    bodies=_bodies,
    accessors=words(". ::"),
    own_receivers=words("this"),
    protocol_names=words("main toString equals hashCode clone finalize"),
    reflection={
        Aspect.NAMES: words("""
            getMethod getMethods getDeclaredMethod getDeclaredMethods getDeclaredFields
            getEnclosingMethod getStackTrace StackWalker MethodHandles
        """),
        Aspect.LINES: words("getStackTrace StackWalker"),
    },
    methods_apart=True,
    method_reference="::",
    members_stand_bare=True,
    lay_out=braces.lay_out,
    value_keywords=words("this super true false null"),
    type_lists=True,
)
