"""A program that carries on when a statement at its top level raises, as a notebook does."""

import ast
from contextlib import suppress

from voirdire.core.program import File, Program
from voirdire.core.python_syntax import parsed


def carrying_on(program: Program, caught: str) -> Program | None:
    """`caught` is as written after `except`. None if there is nothing to change."""
    if program.language != "python":
        return None
    files = tuple(_guarded(file, caught) for file in program.files)
    return Program(program.language, files) if files != program.files else None


def _guarded(file: File, caught: str) -> File:
    module = parsed(file.text.lstrip("\ufeff"))
    if not module or not any(map(_may_stop, module.body)):
        return file
    handler = ast.ExceptHandler(ast.parse(caught, mode="eval").body, None, [ast.Pass()])
    module.body = [
        ast.Try([each], [handler], [], []) if _may_stop(each) else each for each in module.body
    ]
    with suppress(RecursionError, ValueError):
        return File(file.name, ast.unparse(module))
    return file


def _may_stop(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(module="__future__") | ast.Expr(ast.Constant()):
            return False
        case ast.FunctionDef(decorator_list=[]):
            return False
    return True
