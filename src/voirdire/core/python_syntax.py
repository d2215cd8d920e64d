"""Python's own parser, for text that anyone may have written."""

import ast
import warnings

_NAME = "<handed in>"
# For this name alone, since `catch_warnings` is not safe between threads.
warnings.filterwarnings("ignore", module=_NAME)


def parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source, _NAME)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
