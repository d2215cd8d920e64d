"""`py:MODULE:FUNCTION`."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from voirdire.core.errors import InputError
from voirdire.graders.own.function import function_target
from voirdire.graders.own.target import GraderTarget, secrets_in_environment
from voirdire.models.remote.endpoint import Secrets


@contextmanager
def imported_target(text: str, folder: Path) -> Iterator[GraderTarget]:
    """The user's modules are forgotten afterwards, so that the next run sees an edit."""
    where, _, attribute = text.removeprefix("py:").rpartition(":")
    if not (where and attribute):
        raise InputError(
            f"{text} names no function.", fix="Write py:MODULE:FUNCTION or py:FILE.py:FUNCTION."
        )
    file = (folder / where).resolve() if where.endswith(".py") else None
    root, name = (file.parent, file.stem) if file else (folder.resolve(), where)
    if file and not file.is_file():
        raise InputError(f"There is no file {file}.")
    before = set(sys.modules)
    sys.path.insert(0, str(root))
    importlib.invalidate_caches()
    # Bytecode would hide an edit that keeps the file's length and is made within a second.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        try:
            module = importlib.import_module(name)
            function = attrgetter(attribute)(module)
        except (Exception, SystemExit) as error:
            why = Secrets(secrets_in_environment()).safe_message(f"{type(error).__name__}: {error}")
            raise InputError(f"Cannot load {text} from {root} ({why}).") from None
        if file and _file_of(name) != file:
            raise InputError(f"Another module is named {name}.", fix=f"Rename {file}.")
        if not callable(function):
            raise InputError(f"{text} is not a function.")
        ours = _loaded_from(root, before)
        # What was imported earlier may no longer be what its file says.
        yield function_target(function, text, list(ours.values()) if name in ours else [])
    finally:
        sys.dont_write_bytecode = writes_none
        sys.path.remove(str(root))
        for each in _loaded_from(root, before):
            del sys.modules[each]


def _loaded_from(root: Path, before: set[str]) -> dict[str, Path]:
    """Leaves out the packages of a virtual environment that lies under `root`."""
    return {
        name: file
        for name in sorted(set(sys.modules) - before)
        if (file := _file_of(name))
        and file.with_suffix("").is_relative_to(root / name.partition(".")[0])
    }


def _file_of(name: str) -> Path | None:
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return Path(file) if file else None
