"""The CPU time of starting: the median of five.

python benchmarks/start.py [INSPECT_VENV]
"""

import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback import VOIRDIRE, measure


def seconds(*command: object) -> float:
    def once() -> float:
        with TemporaryDirectory() as folder:
            return measure(*command, cwd=Path(folder), XDG_DATA_HOME=folder).cpu

    return statistics.median(once() for _ in range(5))


def main(inspect_venv: Path | None = None) -> None:
    peer = inspect_venv and seconds(inspect_venv / "bin" / "inspect", "--help")
    times = {
        "import voirdire": seconds(sys.executable, "-c", "import voirdire"),
        "voirdire --help": seconds(VOIRDIRE, "--help"),
    }
    for name, cpu in times.items():
        print(f"{name:16} {cpu:5.2f} s", f" {cpu / peer:.2f} of inspect --help" if peer else "")
    if peer:
        print(f"{'inspect --help':16} {peer:5.2f} s")


if __name__ == "__main__":
    main(*(Path(each).absolute() for each in sys.argv[1:]))
