"""A program whose top level cannot keep its functions from being tested."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from voirdire.core.assignment import Assignment
from voirdire.core.program import File, Program
from voirdire.languages.python.parsing import parsed
from voirdire.testing.toolchain import Remedy


def remedies(assignment: Assignment) -> list[Remedy]:
    is_notebook = assignment.enclosures.is_notebook
    if assignment.starts_programs:
        return [Remedy(partial(_carrying_on, caught="Exception"), False)] * is_notebook
    return [
        Remedy(partial(_carrying_on, caught="SystemExit"), False),
        Remedy(partial(_carrying_on, caught="(SystemExit, Exception)"), not is_notebook),
        Remedy(_definitions_alone, True, for_hangs=True),
    ]


def _carrying_on(program: Program, caught: str) -> Program | None:
    """As a notebook does when a cell raises. `caught` is as written after `except`."""
    handler = ast.ExceptHandler(ast.parse(caught, mode="eval").body, None, [ast.Pass()])
    return _changed(program, lambda it: ast.Try([it], [handler], [], []) if _may_stop(it) else it)


def _definitions_alone(program: Program) -> Program | None:
    return _changed(program, lambda it: ast.Pass() if _only_acts(it) else it)


def _changed(program: Program, change: Callable[[ast.stmt], ast.stmt]) -> Program | None:
    """None if there is nothing to change."""

    def changed(file: File) -> File:
        module = parsed(file.text.lstrip("\ufeff"))
        if module and (body := list(map(change, module.body))) != module.body:
            with suppress(RecursionError, ValueError):
                return File(file.name, ast.unparse(ast.Module(body, [])))
        return file

    files = tuple(map(changed, program.files))
    return Program(program.language, files) if files != program.files else None


def _may_stop(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(module="__future__") | ast.Expr(ast.Constant()):
            return False
        case ast.FunctionDef(decorator_list=[]):
            return False
    return True


def _only_acts(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call()) | ast.While():
            return True
    return False
