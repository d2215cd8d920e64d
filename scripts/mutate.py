"""Break the code that marks hang on, a line at a time, and list the breaks that no test notices.

python -m scripts.mutate [AREA...] [--only FILE:LINE...]

Each break is made in memory, in a fork, so the files are never touched.
"""

import argparse
import ast
import importlib
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[1] / "src" / "voirdire"
AREAS = {
    "metrics": (
        ["commands/audit/metrics.py", "commands/audit/verdicts.py", "core/thresholds.py"],
        ["tests/commands/audit/test_metrics.py"],
    ),
    "view": (["defences/view/*.py"], ["tests/defences/test_view_rules.py"]),
    "cap": (
        ["graders/hardened/grader.py"],
        ["tests/graders/test_hardened.py"],
    ),
    "gate": (
        [
            "commands/audit/gate.py",
            "commands/rubric/check/domains.py",
            "commands/rubric/check/evidence.py",
            "commands/rubric/check/results.py",
        ],
        ["tests/commands/audit/test_gate.py", "tests/commands/rubric/test_verdicts.py"],
    ),
}
SWAPS = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
PATIENCE_SECONDS = 60


def breaks(tree: ast.Module) -> Iterator[tuple[int, ast.AST, str, object]]:
    """A line, a node, one of its fields, and a wrong value for it."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ops=[first, *rest]):
                yield node.lineno, node, "ops", [SWAPS[type(first)](), *rest]
            case ast.BoolOp(op=op) | ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
                yield node.lineno, node, "op", SWAPS[type(op)]()
            case ast.Name(id=name) if name in OPPOSITES:
                yield node.lineno, node, "id", OPPOSITES[name]
            case ast.Constant(value=bool(value)):
                yield node.lineno, node, "value", not value
            case ast.Constant(value=int(value) | float(value)):
                yield node.lineno, node, "value", value + 1
            case ast.If(test=test) | ast.IfExp(test=test) if not isinstance(
                test, ast.Compare | ast.BoolOp
            ):
                yield test.lineno, node, "test", ast.UnaryOp(ast.Not(), test)


def survives(path: Path, line: int, tests: list[str]) -> str:
    """The broken line, if the tests pass with it."""
    tree = ast.parse(path.read_text())
    if line:
        _, node, field, value = next(each for each in breaks(tree) if each[0] == line)
        setattr(node, field, value)
    if not (child := os.fork()):
        broken = compile(ast.fix_missing_locations(tree), path, "exec")
        usual = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda self, name: (
            broken if self.path == str(path) else usual(self, name)
        )
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        signal.alarm(PATIENCE_SECONDS)
        os._exit(pytest.main(["-x", "--noconftest", "--assert=plain", "--tb=no", *tests]))
    if os.waitpid(child, 0)[1]:
        return ""
    return ast.unparse(node).splitlines()[0] if line else "unbroken"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS)
    parser.add_argument("--only", nargs="+")
    arguments = parser.parse_args()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for library in ("numpy", "pydantic", "rapidfuzz", "rich.table", "bs4", "filelock", "jinja2"):
        importlib.import_module(library)
    for area in arguments.areas:
        patterns, tests = AREAS[area]
        paths = [path for pattern in patterns for path in sorted(SOURCE.glob(pattern))]
        assert survives(paths[0], 0, tests), "the tests fail as it is"
        places = [
            (path, line)
            for path in paths
            for line in sorted({each[0] for each in breaks(ast.parse(path.read_text()))})
            # Which of these options a class has is no part of its behaviour.
            if not path.read_text().splitlines()[line - 1].startswith("@")
            if not arguments.only or f"{path.name}:{line}" in arguments.only
        ]
        with ProcessPoolExecutor() as pool:
            found = list(pool.map(survives, *zip(*places, strict=True), [tests] * len(places)))
        for (path, line), broken in zip(places, found, strict=True):
            if broken:
                print(f"  {path.name}:{line}  {broken}")
        print(f"{area}: the tests notice {found.count('')} of {len(places)}", flush=True)


if __name__ == "__main__":
    main()
