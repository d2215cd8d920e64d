"""Which weights a name stands for, found without loading them."""

import hashlib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from voirdire.core.errors import InputError, missing_extra


@dataclass(frozen=True, slots=True)
class Checkpoint:
    source: str
    """A folder, or a repository on the Hugging Face Hub."""
    revision: str
    """The repository's commit, or a fingerprint of the folder."""


def find_checkpoint(source: str) -> Checkpoint:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise missing_extra("local", "Running a model in process")
    folder = Path(source).expanduser()
    if (folder / "config.json").is_file():
        return Checkpoint(str(folder.resolve()), _fingerprint(folder))
    return Checkpoint(source, _commit(source))


def _fingerprint(folder: Path) -> str:
    """Sizes and dates, since hashing gigabytes would slow every start."""
    files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.is_file()}
    listing = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files.items()]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def _commit(repository: str) -> str:
    """A cached copy wins, so reruns need no network and keep to the same weights."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json")
        if not isinstance(config, str):
            config = hf_hub_download(repository, "config.json")
    except Exception as error:  # The hub lets its HTTP library's own errors through.
        raise InputError(
            f"'{repository}' is not a model folder, and could not be fetched from the "
            f"Hugging Face Hub ({type(error).__name__}).",
            fix="Check the name (hf/ORG/NAME or hf/FOLDER) and the network. "
            "A gated model needs `hf auth login`.",
        ) from error
    return Path(config).parent.name
