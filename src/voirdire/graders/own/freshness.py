"""How long a grader's stored answers may be used. A stale one would be a wrong result.

A grader can depend on what no file shows, so answers last only until their run is finished, and
only while its files are unchanged. With no files to go by, they last for one command. A `version`
is the user's word that nothing unseen has changed.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from uuid import uuid4

from voirdire.graders.own.target import GraderTarget
from voirdire.store import Store, digest

_PROMPTS_AND_SETTINGS = {".txt", ".md", ".toml", ".yaml", ".yml", ".j2", ".jinja", ".prompt"}


class Freshness:
    def __init__(self, target: GraderTarget, version: str, store: Store) -> None:
        self._store = store
        self._known = digest(target.name, version, list(_contents(target.sources)))
        if version:
            self.identity = self._known
        else:
            unfinished = store.recall(self._known, str) if target.sources else None
            self.identity = unfinished or uuid4().hex
            store.remember(self._known, self.identity)

    def finish(self) -> None:
        self._store.remember(self._known, "")


def _contents(sources: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Of the sources, and of the code, prompts and settings that lie beside them."""
    suffixes = _PROMPTS_AND_SETTINGS | {each.suffix for each in sources if each.suffix}
    folders = {each.parent for each in sources}
    beside = (file for folder in folders for file in folder.glob("*") if file.suffix in suffixes)
    for path in sorted(filter(Path.is_file, {*sources, *beside})):
        with suppress(OSError), path.open("rb") as file:
            yield path.name, file_digest(file, "blake2b").hexdigest()
