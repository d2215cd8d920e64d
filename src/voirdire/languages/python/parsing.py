"""Python's own parser, for text that anyone may have written."""

import ast
import warnings

from voirdire.core.program import Program

_NAME = "<handed in>"
# For this name alone, since `catch_warnings` is not safe between threads.
warnings.filterwarnings("ignore", module=_NAME)


def parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source, _NAME)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def signatures(reference: Program) -> list[str]:
    modules = list(filter(None, (parsed(file.text) for file in reference.files)))
    if len(modules) < len(reference.files):  # The sandbox's Python may be newer.
        return []
    nodes = [node for module in modules for node in ast.walk(module)]
    if any(getattr(node, "id", getattr(node, "attr", "")) in ("input", "stdin") for node in nodes):
        return []
    return [
        f"{node.name}({ast.unparse(node.args)})"
        for module in modules
        for node in module.body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith(("_", "main"))
    ]
