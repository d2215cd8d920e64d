"""How C is read. The parser of C++ names its nodes alike, so this binds those too."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import tree_sitter_c

from voirdire.languages.c import preprocessor
from voirdire.languages.c_like import braces
from voirdire.syntax.grammar import Aspect, Binding, Body, Grammar, Role, Steps, nearest, words
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import (
    Kind,
    Lexed,
    Token,
    lex_translated,
    placeholders,
    scan,
    split_inert,
    text_at,
)

_KEYWORDS = words("""
    auto break case char const continue default do double else enum extern float for goto if
    inline int long register restrict return short signed sizeof static struct switch typedef
    union unsigned void volatile while asm _Alignas _Alignof _Atomic _Bool _Complex _Generic
    _Noreturn _Static_assert _Thread_local __attribute__ __asm__ __inline __extension__
""")

# gcc splices a line even when spaces follow the backslash.
_SPLICE = re.compile(r"\\[ \t]*(?:\r\n?|\n)")
_LETTER = r"[A-Za-z_$\x80-\U0010ffff] | \\u[0-9a-fA-F]{4} | \\U[0-9a-fA-F]{8}"
_TOKEN = re.compile(
    rf"""
      (?P<COMMENT> {braces.COMMENT} )
    | (?P<STRING> (?:u8|[uUL])?
        (?: R"(?P<fence>[^\s()\\"]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z) | {braces.QUOTED} ) )
    | (?P<NAME> (?:{_LETTER}) (?:{_LETTER}|[0-9])*+ )
    | (?P<NUMBER> \.?[0-9] (?:[eEpP][+-]|[\w.]|'[0-9a-fA-F])*+ )
    | (?P<OPERATOR> \.\.\. | <=> | <<=? | >>=? | ->\*? | :: | \+\+ | -- | && | \|\| | \#\#?
        | [-+*/%&|^!=<>]=? | [~?:;,.()\[\]{{}}] )
    | (?P<DIRECTIVE_END> \r\n? | \n )
    | (?P<STRAY> [^ \t\f\v] )
    """,
    re.VERBOSE | re.DOTALL,
)


def lex(keywords: frozenset[str], text: str) -> Lexed:
    def scan_lines(spliced: str) -> list[Token]:
        return preprocessor.mark_directives(spliced, scan(_TOKEN, keywords, spliced))

    tokens = lex_translated(text, _SPLICE, lambda splice: "", scan_lines)
    comments = [token for token in tokens if token.kind is Kind.COMMENT]
    code = braces.without_comments(tokens)
    enabled, disabled = split_inert(code, list(preprocessor.disabled_blocks(code)))
    live, dead = braces.without_dead_branches(enabled)
    for index, token in enumerate(live):
        if token.text in ("override", "final") and _is_specifier(live, index):
            live[index] = token._replace(kind=Kind.KEYWORD)
    return Lexed(live, comments + disabled + dead)


def _is_specifier(tokens: list[Token], index: int) -> bool:
    return text_at(tokens, index + 1) in ("{", ";", ":") and (
        text_at(tokens, index - 1) in (")", "const", "noexcept")
        or text_at(tokens, index - 2) == "class"
    )


def _skeleton(tokens: Sequence[Token]) -> list[str]:
    skeleton = placeholders(tokens)
    if loops := preprocessor.loop_macros(tokens):
        for index, token in enumerate(tokens):
            if token.text in loops:
                skeleton[index] = "while"
    for line in preprocessor.directive_lines(tokens):
        skeleton[line.start : line.stop] = [""] * len(line)
    _blank_attributes(skeleton)
    return skeleton


def _blank_attributes(skeleton: list[str]) -> None:
    """`[[...]]` declares nothing, and the parser would read it as two subscripts."""
    opened = None
    for index in range(1, len(skeleton)):
        pair = skeleton[index - 1] + skeleton[index]
        if pair == "[[":
            opened = index - 1
        elif pair == "]]" and opened is not None:
            skeleton[opened : index + 1] = [""] * (index + 1 - opened)
            opened = None


_AGGREGATES = words("struct_specifier class_specifier union_specifier enum_specifier")
_NAMED_TYPES = words("""
    alias_declaration concept_definition namespace_alias_definition namespace_definition
    optional_type_parameter_declaration
""")
_BARE_TYPES = words("""
    type_parameter_declaration variadic_type_parameter_declaration nested_namespace_specifier
""")
_BARE_DECLARATORS = words("""
    reference_declarator parenthesized_declarator structured_binding_declarator variadic_declarator
""")
_PARAMETERS = words("""
    parameter_declaration optional_parameter_declaration variadic_parameter_declaration
""")
_PARAMETER_SCOPES = words("""
    function_definition lambda_expression catch_clause template_declaration declaration
    field_declaration type_definition ERROR
""")
_BLOCKS = words("""
    compound_statement for_statement for_range_loop if_statement while_statement switch_statement
    lambda_expression function_definition field_declaration_list
""")


def bind(prototypes_declare: bool, path: Steps) -> Binding | None:
    name, parent = path[-1], path[-2]
    if name.field == "declarator" or parent.type in _BARE_DECLARATORS:
        return _bind_declarator(prototypes_declare, path)
    if name.field == "name":
        defined = parent.type in _AGGREGATES and parent.node.child_by_field_name("body")
        if defined or parent.type in _NAMED_TYPES:
            return Binding(Role.TYPE)
        if parent.type == "enumerator":
            return Binding(Role.VARIABLE, fixed=True)
    elif parent.type in _BARE_TYPES:
        return Binding(Role.TYPE)
    elif parent.type == "labeled_statement":
        return Binding(Role.LABEL)
    elif parent.type == "field_initializer":
        return Binding(Role.FIELD, end=0)
    elif parent.type == "lambda_capture_initializer" and name.field == "left":
        scope = nearest(path, _BLOCKS) or parent
        return Binding(Role.VARIABLE, parent.node.end_byte, scope.node.end_byte)
    return None


def _bind_declarator(prototypes_declare: bool, path: Steps) -> Binding | None:
    depth = -2
    while path[depth].type.endswith("_declarator"):
        depth -= 1
    owner, start = path[depth], path[-1].node.start_byte
    is_function = path[-2].type == "function_declarator"
    if owner.type == "type_definition":
        return Binding(Role.TYPE)
    if owner.type in _PARAMETERS:
        scope = nearest(path, _PARAMETER_SCOPES, depth)
        block = nearest(path, _BLOCKS, depth)
        if scope and scope.type == "declaration" and block and block.type == "compound_statement":
            return None  # `vector<int> v(n * m);` parses as a prototype
        return Binding(Role.VARIABLE, start, (scope or owner).node.end_byte)
    block = owner if owner.type == "for_range_loop" else nearest(path, _BLOCKS, depth)
    if block and block.type == "field_declaration_list":
        if is_function and not owner.node.child_by_field_name("type"):
            return None  # a constructor
        role = Role.METHOD if is_function else Role.FIELD
        holder = nearest(path, _AGGREGATES, depth) or block
        derived = any(child.type == "base_class_clause" for child in holder.node.children)
        return Binding(role, *block.node.byte_range, may_override=is_function and derived)
    if owner.type == "function_definition" and is_function:
        return Binding(Role.FUNCTION)
    if is_function and not prototypes_declare:
        return None
    first = owner.node.child(0)
    external = first is not None and first.text == b"extern"
    return Binding(Role.VARIABLE, start, block.node.end_byte if block else None, fixed=external)


def bodies(leading: frozenset[str], source: Source) -> Iterator[Body]:
    return braces.bodies(source, source.nodes("function_definition"), leading)


GRAMMAR = Grammar(
    library=Path(__file__).with_name("library.json"),
    tree_sitter=tree_sitter_c.language,
    lex=partial(lex, _KEYWORDS),
    keywords=_KEYWORDS,
    skeleton=_skeleton,
    bind=partial(bind, False),
    bodies=partial(bodies, words("declaration type_definition")),  # C90 wants these first.
    accessors=words(". ->"),
    protocol_names=words("main"),
    reflection={
        Aspect.NAMES: words("dlsym backtrace_symbols asm __asm__"),
    },
    macros=preprocessor.macros,
    fenced_raw_strings=True,
    lay_out=braces.lay_out,
    value_keywords=words("sizeof"),
)
