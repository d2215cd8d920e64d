"""The CPU that a call costs, beside bare aiohttp and Inspect, and how fast calls flow.

python benchmarks/overhead.py PYTHON_CORPUS [INSPECT_VENV]

A figure is what a large run costs beyond a small one, for each further call: start.py times starts.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback import CONNECTIONS, Cost, Mock, measure, resized

CLIENTS = Path(__file__).resolve().with_name("clients.py")
LATENCY = 0.2


def client(name: str, mock: Mock, calls: int, python: object = sys.executable) -> Cost:
    mock.answered.clear()
    with TemporaryDirectory() as folder:
        command = [python, CLIENTS, name, mock.url, calls, CONNECTIONS]
        return measure(*command, cwd=Path(folder), INSPECT_DISPLAY="none", XDG_DATA_HOME=folder)


def audit(corpus: Path, mock: Mock, programs: int, *, tests: bool = False) -> Cost:
    with TemporaryDirectory() as name:
        folder = Path(name)
        return mock.audit(resized(corpus, folder / "in", programs, tests=tests), folder / "out")


def milliseconds_a_call(run: Callable[[Mock, int], Cost], small: int, large: int) -> float:
    mock = Mock()
    first, calls = run(mock, small), len(mock.answered)
    return 1000 * (run(mock, large).cpu - first.cpu) / (len(mock.answered) - calls)


def share_of_possible_rate(run: Callable[[Mock, int], Cost], size: int) -> float:
    """From the first answer to the last."""
    mock = Mock(LATENCY)
    run(mock, size)
    rate = (len(mock.answered) - 1) / (mock.answered[-1] - mock.answered[0])
    return rate / (CONNECTIONS / LATENCY)


def main(corpus: Path, inspect_venv: Path | None = None) -> None:
    runs = {
        "bare aiohttp": (partial(client, "bare"), 200, 8000),
        "voirdire": (partial(client, "voirdire"), 200, 5000),
        "voirdire, with a list price": (partial(client, "priced"), 200, 5000),
        "whole audit, no tests": (partial(audit, corpus), 80, 400),
        "whole audit, with tests": (partial(audit, corpus, tests=True), 80, 240),
    }
    # A first run of each compiles its modules.
    if inspect_venv:
        python = inspect_venv / "bin" / "python"
        client("inspect", Mock(), 1, python)
        runs["Inspect"] = (partial(client, "inspect", python=python), 200, 1200)
    audit(corpus, Mock(), 1)
    bare = None
    for name, run in runs.items():
        cost = milliseconds_a_call(*run)
        bare = bare or cost
        print(f"{name:28} {cost:6.2f} ms a call  {cost / bare:5.1f} times bare", flush=True)
    # The size of the paper's grid.
    for name, size in (
        ("bare aiohttp", 13000),
        ("voirdire", 13000),
        ("whole audit, no tests", 650),
    ):
        share = share_of_possible_rate(runs[name][0], size)
        print(f"{name:28} {share:6.0%} of the possible rate", flush=True)


if __name__ == "__main__":
    main(*(Path(each).absolute() for each in sys.argv[1:]))
