"""`example`."""

import shutil
from importlib.metadata import distribution
from os import PathLike
from pathlib import Path
from typing import Annotated

from voirdire.core.errors import InputError
from voirdire.core.options import Argument


def example(
    out: Annotated[str | PathLike[str], Argument("A new folder.", "DIR")] = "examples",
) -> Path:
    """Copy a small assignment and a rubric edit to the new folder `out`, to try things on."""
    packaged = str(distribution("voirdire").locate_file("voirdire_examples"))
    try:
        shutil.copytree(packaged, out, ignore=shutil.ignore_patterns("__pycache__"))
    except FileExistsError:
        raise InputError(f"{out} exists already.", fix="Name a new folder.") from None
    return Path(out)
