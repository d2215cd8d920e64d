"""Copy the installed distributions that a course names, and those that they need."""

import shutil
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from voirdire.core.errors import InputError, ToolMissing


def copy_packages(names: Iterable[str], directory: Path) -> set[str]:
    """Returns the public modules of the named ones."""
    try:
        named = [Requirement(name) for name in names]
    except InvalidRequirement as error:
        raise InputError(f"python_packages holds something that is no name: {error}") from error
    for files in _with_dependencies(named).values():
        for file in files:
            # Scripts lie outside site-packages, and a listed cache file may be gone.
            if ".." not in file.parts and (original := Path(file.locate())).is_file():
                (directory / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(original, directory / file)
    return {
        file.parts[0].removesuffix(".py")
        for requirement in named
        for file in _installed(requirement).files or ()
        if file.suffix == ".py" and file.parts[1:] in ((), ("__init__.py",))
        if not file.parts[0].startswith("_")
    }


def _with_dependencies(named: list[Requirement]) -> dict[str, list[metadata.PackagePath]]:
    files = {}
    pending = [*named]
    for requirement in pending:
        distribution = _installed(requirement)
        files[distribution.name] = distribution.files or []
        extras = [{"extra": extra} for extra in ("", *requirement.extras)]
        for needed in map(Requirement, distribution.requires or ()):
            applies = needed.marker is None or any(map(needed.marker.evaluate, extras))
            if applies and needed not in pending:
                pending.append(needed)
    return files


def _installed(requirement: Requirement) -> metadata.Distribution:
    try:
        return metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError as error:
        raise ToolMissing(
            f"The course needs the Python package {requirement.name}, which is not installed.",
            fix=f"Install it beside voirdire: pip install {requirement.name}",
        ) from error
