"""A private copy of this interpreter, with its standard library and nothing else.

The original cannot be shown as it is: its folder holds the user's packages, and may lie in a home
folder that the sandbox's user cannot enter.
"""

import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from voirdire.sandbox import hand_over

_LEFT_OUT = shutil.ignore_patterns(
    *("site-packages", "dist-packages", "sitecustomize.py", "config-*", "*.opt-?.pyc"),
    *("test", "tests", "idlelib", "ensurepip", "pydoc_data", "turtledemo"),
    *("_test*", "_xx*", "xx*", "_ctypes_test*", "venv"),
)
# What pyenv's, uv's and conda's builds keep beside the interpreter rather than in the system.
_LIBRARIES = (
    "python",
    "z.",
    "ffi",
    "crypto",
    "bz2",
    "lzma",
    "expat",
    "mpdec",
    "uuid",
    "sqlite3",
    "zstd",
)


@dataclass(frozen=True, slots=True)
class Interpreter:
    executable: Path
    environment: dict[str, str]


def copy_interpreter(prefix: Path) -> Interpreter:
    original = Path(sys.base_prefix)
    library = Path(sysconfig.get_path("stdlib"))
    copied_library = prefix / sys.platlibdir / library.name
    shutil.copytree(library, copied_library, ignore=_LEFT_OUT, ignore_dangling_symlinks=True)
    for name in _LIBRARIES:
        for shared in original.glob(f"{sys.platlibdir}/lib{name}*so*"):
            # A name that ends in .so and leads to another is for linkers alone.
            if shared.is_file() and not (shared.suffix == ".so" and shared.is_symlink()):
                shutil.copy(shared, copied_library.parent)
    executable = prefix / "bin" / "python"
    executable.parent.mkdir()
    shutil.copy(vars(sys).get("_base_executable", sys.executable), executable)
    executable.with_name("python3").symlink_to(executable.name)
    hand_over(prefix)
    environment = {"PYTHONHOME": str(prefix), "LD_LIBRARY_PATH": str(copied_library.parent)}
    return Interpreter(executable, environment)
