"""Runs in the sandbox, since hostile text can crash the compiler. Answers JSON with JSON.

A program's normal form is its syntax tree, without what provably does nothing and with the old
names put back, together with its opcodes, which show the scope that each name was found in.
"""

import ast
import builtins
import dis
import hashlib
import importlib
import io
import json
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from types import CodeType

Names = dict[str, str]

_NOWHERE = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}
_NAME_FIELDS = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.alias: "asname",
    ast.MatchMapping: "rest",
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), "name"),
    **dict.fromkeys((ast.ExceptHandler, ast.MatchAs, ast.MatchStar), "name"),
}


def is_inert(statement: ast.AST) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.If(ast.Constant(value), body, []) | ast.While(ast.Constant(value), body, []):
            return not value and all(is_inert(s) or only_prints(s) for s in body)
    return False


def only_prints(statement: ast.AST) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments, [])):
            return all(isinstance(argument, ast.Constant) for argument in arguments)
    return False


def prune(tree: ast.Module) -> list[ast.AST]:
    """Returns the nodes that are left."""
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        fields = vars(node)
        for field, value in fields.items():
            if isinstance(value, ast.AST):
                nodes.append(value)
            elif type(value) is list:
                if field in ("body", "orelse", "finalbody"):
                    needs_one = field == "body" or (field == "finalbody" and value)
                    kept = [statement for statement in value if not is_inert(statement)]
                    value[:] = kept or ([ast.Pass(**_NOWHERE)] if needs_one else [])
                nodes += [item for item in value if isinstance(item, ast.AST)]
        if "lineno" in fields:  # The compiler keeps or drops no-ops according to line numbers.
            fields.update(_NOWHERE)
    return nodes


def scopes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from scopes(constant)


class Unit:
    """One source, pruned and compiled."""

    def __init__(self, source: str) -> None:
        self.tree = ast.parse(source)
        self.nodes = prune(self.tree)
        self.scopes = list(scopes(compile(self.tree, "", "exec")))
        """The module's own comes first."""

    @cached_property
    def uses(self) -> list[set[tuple[str, str]]]:
        """For each scope, its instructions that name something, and what they name."""
        return [
            {(i.opname, i.argval) for i in dis.get_instructions(scope) if i.opcode in dis.hasname}
            for scope in self.scopes
        ]

    @cached_property
    def form(self) -> bytes:
        form = io.BytesIO()
        pickler = pickle.Pickler(form, protocol=3)
        pickler.fast = True  # So that equal trees give equal bytes, whatever objects they share.
        opcodes = [s.co_code[::2].replace(bytes([dis.EXTENDED_ARG]), b"") for s in self.scopes]
        pickler.dump((self.tree, opcodes))
        return form.getvalue()


# The prelude and the tests' calls come with every program.
shared_unit = lru_cache(maxsize=16)(Unit)


def names_used(scopes: Iterable[set[tuple[str, str]]], *opcode_endings: str) -> set[str]:
    return {name for uses in scopes for opcode, name in uses if opcode.endswith(opcode_endings)}


def merges(names: Iterable[str], restored: Names) -> bool:
    distinct = set(names)
    return len({restored.get(name, name) for name in distinct}) < len(distinct)


def own_keywords(nodes: list[ast.AST]) -> list[ast.keyword]:
    """The keyword arguments that may reach one of the program's own functions."""
    defined = {vars(node).get("name") for node in nodes if not isinstance(node, ast.alias)}
    defined |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store}

    def is_foreign(function: ast.expr) -> bool:
        if isinstance(function, ast.Attribute):
            return function.attr not in defined and function.attr != "__init__"
        name = function.id if isinstance(function, ast.Name) else ""
        return name in vars(builtins) and name not in defined

    calls = (node for node in nodes if isinstance(node, ast.Call) and not is_foreign(node.func))
    return [keyword for call in calls for keyword in call.keywords if keyword.arg]


def ambient_names(nodes: list[ast.AST]) -> set[str]:
    """The names that mean something before the program binds them."""
    names = set(vars(builtins))
    for node in nodes:
        match node:
            case ast.ImportFrom(str(module), [ast.alias("*")]) if module in sys.stdlib_module_names:
                with suppress(ImportError):  # It belongs to another system.
                    names.update(dir(importlib.import_module(module)))
    return names


def bound_before_use(name: str, trees: list[ast.Module]) -> bool:
    def mentions(node: ast.AST) -> bool:
        return any(name in (vars(n).get("id"), vars(n).get("name")) for n in ast.walk(node))

    for tree in trees:
        match next(filter(mentions, tree.body), None):
            case ast.FunctionDef(defined) if defined == name:
                return True
            case ast.Assign(targets, value) if not mentions(value):
                bound = (n for target in targets for n in ast.walk(target) if type(n) is ast.Name)
                return all(type(n.ctx) is ast.Store for n in bound if n.id == name)
            case None:
                continue
        break
    return False


def can_restore(units: list[Unit], restored: Names) -> bool:
    """Whether putting the old names back is sure to leave every name meaning what it meant."""
    trees = [unit.tree for unit in units]
    nodes = [node for unit in units for node in unit.nodes]
    every_scope = [scope for unit in units for scope in unit.scopes]
    uses = [each for unit in units for each in unit.uses]
    globals_ = names_used(uses, "_GLOBAL", "_GLOBALS", "E_NAME", "D_NAME")
    # Attributes keep their names, and so must whatever can be reached as one.
    attributes = names_used(uses, "_ATTR", "_METHOD", "_FROM")
    members = names_used((each for unit in units for each in unit.uses[1:]), "STORE_NAME")
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    is_modular = len(trees) > 3  # More than the prelude, one file and the tests' calls.
    ambient = ambient_names(nodes)
    return not (
        any(merges(s.co_varnames + s.co_cellvars + s.co_freevars, restored) for s in every_scope)
        or merges(globals_ | (attributes if is_modular else set()), restored)
        or members & restored.keys()
        or any(
            restored.get(parameter, parameter) == restored.get(keyword.arg or "", keyword.arg)
            and parameter != keyword.arg
            for keyword in own_keywords(nodes)
            for parameter in parameters
        )
        or any(
            restored[name] in ambient and not bound_before_use(name, trees)
            for name in globals_ & restored.keys()
        )
    )


def restore(nodes: list[ast.AST], restored: Names) -> None:
    named = [(node, _NAME_FIELDS[type(node)]) for node in nodes if type(node) in _NAME_FIELDS]
    for node, field in (*named, *((keyword, "arg") for keyword in own_keywords(nodes))):
        setattr(node, field, restored.get(getattr(node, field), getattr(node, field)))
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [restored.get(name, name) for name in node.names]


def normal_form(sources: list[str], restored: Names) -> str:
    """As a digest."""

    def may_change(source: str) -> bool:
        return any(name in source or not source.isascii() for name in restored)

    units = [Unit(source) if may_change(source) else shared_unit(source) for source in sources]
    if restored and can_restore(units, restored):
        restore([node for unit in units for node in unit.nodes], restored)
    return hashlib.sha256(b"".join(unit.form for unit in units)).hexdigest()


@lru_cache(maxsize=16)
def error_in(source: str) -> tuple[int, str] | None:
    try:
        compile(source, "", "exec")
    except SyntaxError as error:
        return error.lineno or 0, error.msg
    except (ValueError, RecursionError, MemoryError) as error:
        return 0, str(error) or "too complex to compile"
    return None


def answer(sources: list[str], restored: Names | None) -> dict[str, object]:
    # Errors are those that the program would meet when run. The normal form needs more room.
    set_limits(recursion=1000, digits=sys.int_info.default_max_str_digits)
    found = [(at, *error) for at, error in enumerate(map(error_in, sources)) if error]
    set_limits(recursion=20_000, digits=0)
    form = "" if found or restored is None else normal_form(sources, restored)
    return {"errors": found, "form": form}


def set_limits(recursion: int, digits: int) -> None:
    sys.setrecursionlimit(recursion)
    sys.set_int_max_str_digits(digits)


def serve() -> None:
    """Each message, framed as `servers` describes, holds one item."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Importing `this` prints.
    while header := requests.read(8):
        reply = json.dumps(answer(**json.loads(requests.read(int.from_bytes(header[4:])))))
        replies.write((1).to_bytes(4) + len(reply).to_bytes(4) + reply.encode())
        replies.flush()


if __name__ == "__main__":
    serve()
