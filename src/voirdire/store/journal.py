"""What people have said, with who and when. Nothing in a journal is ever changed or removed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from voirdire.core.errors import InputError
from voirdire.store.sqlite import Store

_EVERY_RUN = "journal"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    subject: str
    by: str
    at: str = field(default_factory=_now)
    undo: bool = False
    """If so, it takes back the entry that stood, and repeats what that one said."""


class Journal[Said: Entry]:
    def __init__(self, store: Store, shape: type[Said]) -> None:
        self._store = store
        self._shape = shape

    def history(self, subject: str) -> list[Said]:
        """Oldest first."""
        entries: list[Said] = []
        while entry := self._store.get(_EVERY_RUN, self._shape, *_key(subject, len(entries))):
            entries.append(entry)
        return entries

    def standing(self, subject: str) -> Said | None:
        return _standing(self.history(subject)).get(subject)

    def all_standing(self) -> dict[str, Said]:
        return _standing(self._store.all(_EVERY_RUN, self._shape))

    def add(self, entry: Said) -> None:
        with self._store.transaction():
            key = _key(entry.subject, len(self.history(entry.subject)))
            self._store.put(_EVERY_RUN, [(key, entry)])

    def undo(self, subject: str, by: str) -> None:
        with self._store.transaction():
            if not (entry := self.standing(subject)):
                raise InputError("There is nothing to undo.")
            self.add(replace(entry, by=by, at=_now(), undo=True))


def _key(subject: str, number: int) -> tuple[str, str]:
    return subject, f"{number:09}"


def _standing[Said: Entry](entries: Iterable[Said]) -> dict[str, Said]:
    stacks: dict[str, list[Said]] = defaultdict(list)
    for entry in entries:
        if entry.undo:
            stacks[entry.subject].pop()
        else:
            stacks[entry.subject].append(entry)
    return {subject: stack[-1] for subject, stack in stacks.items() if stack}
