"""How the time and the memory of a whole `audit --full` grow with the number of submissions.

python benchmarks/scale.py CORPUS SIZE...

Every variant is proven in the sandbox. The corpus's tests are left out.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback import Mock, resized


def main(corpus: str, *sizes: str) -> None:
    mock = Mock()
    for size in map(int, sizes):
        with TemporaryDirectory() as name:
            source = resized(Path(corpus), Path(name) / "in", size, tests=False)
            out = Path(name) / "out"
            cost = mock.audit(source, out)
            stored = sum(file.stat().st_size for file in out.iterdir()) / 2**20
        calls = len(mock.answered)
        print(
            f"{size:6,} submissions  {calls:7,} calls  {cost.cpu:6.1f} CPU s  "
            f"{cost.wall:5.0f} s  "
            f"{1000 * cost.cpu / calls:.2f} ms a call  {cost.megabytes:4.0f} MB of memory  "
            f"{stored:5.0f} MB on disk",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
