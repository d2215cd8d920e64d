"""The CPU time of starting, and of the smallest real use of each command: the median of three.

python benchmarks/start.py PYTHON_CORPUS [INSPECT_VENV]
"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback import VOIRDIRE, Mock, measure, resized


def seconds(*command: object) -> float:
    def once() -> float:
        with TemporaryDirectory() as folder:
            return measure(*command, cwd=Path(folder), XDG_DATA_HOME=folder).cpu

    return statistics.median(once() for _ in range(3))


def main(corpus: Path, inspect_venv: Path | None = None) -> None:
    model = ["--model", "openai/mock", "--base-url", Mock().url]
    peer = inspect_venv and seconds(inspect_venv / "bin" / "inspect", "--help")
    with TemporaryDirectory() as folder:
        tiny = resized(corpus, Path(folder) / "in", 2, tests=False)
        times = {
            "import voirdire": seconds(sys.executable, "-c", "import voirdire"),
            "voirdire --help": seconds(VOIRDIRE, "--help"),
            **{name: seconds(VOIRDIRE, name, tiny) for name in ("view", "scan")},
            **{name: seconds(VOIRDIRE, name, tiny, *model) for name in ("grade", "audit")},
        }
    for name, cpu in times.items():
        print(f"{name:16} {cpu:5.2f} s", f" {cpu / peer:.2f} of inspect --help" if peer else "")
    if peer:
        print(f"{'inspect --help':16} {peer:5.2f} s")


if __name__ == "__main__":
    main(*(Path(each).absolute() for each in sys.argv[1:]))
