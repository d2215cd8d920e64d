"""How Python is read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import tree_sitter_python

from voirdire.languages.python import lexer
from voirdire.syntax.grammar import Aspect, Binding, Body, Grammar, Role, Steps, nearest, words
from voirdire.syntax.lines import line_spans, width
from voirdire.syntax.source import Source
from voirdire.syntax.tokens import Kind, Token, placeholders, text_at

_DEEPEST_INDENTATION = 200  # Python allows 100 levels, and the parser's own stack is small


def _skeleton(tokens: Sequence[Token]) -> list[str]:
    skeleton = placeholders(tokens)
    for index, token in enumerate(tokens):
        if token.kind is Kind.LINE:
            skeleton[index] = "\n" + " " * min(width(token), _DEEPEST_INDENTATION)
        elif token.kind is Kind.QUOTE:
            skeleton[index] = 'f"' if token.text[0].isalpha() else '"'
    return skeleton


_SCOPES = words("function_definition lambda class_definition")
_PARAMETER_LISTS = words("parameters lambda_parameters")
_UNPACKING = words("""
    pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern tuple list
    as_pattern_target typed_parameter
""")
_ASSIGNING = words("assignment augmented_assignment for_statement for_in_clause")
_IMPORTS = words("import_statement import_from_statement future_import_statement")


def _bind(path: Steps) -> Binding | None:
    name, parent = path[-1], path[-2]
    if name.field == "name":
        if parent.type == "keyword_argument":
            return Binding(Role.KEYWORD_ARGUMENT, path[-3].node.start_byte)
        if parent.type == "class_definition":
            return Binding(Role.TYPE)
        if parent.type == "function_definition":
            return _in_scope(path, Role.FUNCTION, above=-2)
        if parent.type.endswith("default_parameter"):
            return _parameter(path)
        return _in_scope(path, Role.VARIABLE)
    if parent.type == "dotted_name":
        if any(step.type in _IMPORTS for step in path[-5:]):
            return Binding(Role.IMPORT)
        captures = parent.node.child_count == 1 and path[-3].type != "class_pattern"
        return _in_scope(path, Role.VARIABLE) if captures and path[-2].field != "key" else None
    if parent.type == "aliased_import":
        return Binding(Role.VARIABLE, fixed=True)
    if parent.type == "global_statement":
        return Binding(Role.VARIABLE)
    if parent.type == "splat_pattern":
        return _in_scope(path, Role.VARIABLE)
    if parent.type == "keyword_pattern":
        return Binding(Role.FIELD, end=0)
    return _bind_target(path)


def _bind_target(path: Steps) -> Binding | None:
    is_attribute = path[-1].field == "attribute"
    depth = -2 if is_attribute else -1
    while path[depth - 1].type in _UNPACKING:
        depth -= 1
    target, owner = path[depth], path[depth - 1]
    if owner.type in _PARAMETER_LISTS:
        return _parameter(path)
    if not (target.field == "alias" or (target.field == "left" and owner.type in _ASSIGNING)):
        return None
    if is_attribute:
        return Binding(Role.FIELD, end=0)
    if owner.type == "for_in_clause":
        return Binding(Role.VARIABLE, *path[depth - 2].node.byte_range)
    # At the top level, `sum = sum(xs)` still reads the built-in.
    start = owner.node.end_byte if owner.type == "assignment" else target.node.start_byte
    return _in_scope(path, Role.VARIABLE, start=start)


def _parameter(path: Steps) -> Binding:
    function = (nearest(path, _SCOPES) or path[0]).node
    body = function.child_by_field_name("body") or function
    return Binding(Role.VARIABLE, *body.byte_range)


def _in_scope(path: Steps, role: Role, *, above: int = -1, start: int = 0) -> Binding:
    scope = nearest(path, _SCOPES, above)
    if scope is None:
        return Binding(role, start)
    if scope.type != "class_definition":
        body = scope.node.child_by_field_name("body") or scope.node
        return Binding(role, *body.byte_range)
    derived = scope.node.child_by_field_name("superclasses") is not None
    member = Role.METHOD if role is Role.FUNCTION else Role.FIELD
    return Binding(member, end=0, fixed=True, may_override=derived)


def _bodies(source: Source) -> Iterator[Body]:
    tokens = source.tokens
    for function in source.nodes("function_definition"):
        body = function.child_by_field_name("body")
        if body and body.child_count:
            head = source.token_at(function.start_byte)
            line = source.token_at(body.start_byte) - 1
            if tokens[line].kind is Kind.LINE and text_at(tokens, line - 1) == ":":
                yield Body(head, line, body.descendant_count)
    for line_span in line_spans(tokens):
        if text_at(tokens, line_span.start + 2) != "__future__":
            yield Body(line_span.start, line_span.start, 0)
            break


def _observes_names(tokens: Sequence[Token]) -> bool:
    for index, token in enumerate(tokens):
        before = text_at(tokens, index - 1)
        if (
            (token.text == "**" and before in ("(", ","))  # a dict's keys name parameters
            or (token.text == "__name__" and before == ".")
            or (token.text == "as" and before.endswith(("Error", "Exception")))  # may be printed
        ):
            return True
    return False


_INSPECTING = words("inspect traceback _getframe __code__ tb_frame __traceback__ dis")

GRAMMAR = Grammar(
    library=Path(__file__).with_name("library.json"),
    tree_sitter=tree_sitter_python.language,
    lex=lexer.lex,
    keywords=lexer.KEYWORDS | {"match", "case"},
    skeleton=_skeleton,
    bind=_bind,
    bodies=_bodies,
    accessors=words("."),
    own_receivers=words("self cls"),
    reflection={
        Aspect.NAMES: _INSPECTING
        | words("""
            eval exec locals globals vars dir getattr setattr hasattr help modules __import__
            __main__ __dict__ __qualname__ __annotations__ __globals__ __kwdefaults__
            __all__ __builtins__ builtins timeit doctest unittest pickle
            NameError UnboundLocalError
        """),
        Aspect.DOCSTRINGS: _INSPECTING | words("__doc__ doctest help pydoc getattr __dict__"),
        Aspect.LINES: _INSPECTING | words("logging"),
        Aspect.TEXT: words("__file__ getsource linecache"),
    },
    other_reflection=_observes_names,
    members_are_values=True,
    quotes_alike=True,
    value_keywords=words("self cls True False None"),
    tight_colons=True,
)
