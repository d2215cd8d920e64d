"""One person's review of a folder, through the page or without it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from voirdire.commands.review.queue import Conflict, Item, QueueRow, ReviewAnswer, ReviewQueue
from voirdire.core.errors import VoirdireError
from voirdire.store import Store

_QUIET_SECONDS = 1.0


class Review:
    """Each answer is stored at once. Use it in a `with` block, which closes the store."""

    def __init__(self, store: Store, queue: ReviewQueue, by: str) -> None:
        self.queue = queue
        self.by = by
        self.folder = store.folder
        self._store = store
        self._publishing = threading.Lock()
        self._unpublished: threading.Timer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._store:
            if self._unpublished:
                self._unpublished.cancel()
                self._unpublished.join()
                self._publish()

    def rows(self) -> list[QueueRow]:
        return self.queue.rows()

    def item(self, name: str) -> Item:
        return self.queue.item(name)

    def answer(
        self,
        name: str,
        value: float | str | None = None,
        *,
        note: str | None = None,
        comment: str | None = None,
        seen: str | None = None,
    ) -> Item:
        """Give a mark or a label, or with no `value`, accept the mark that stands.

        With `seen`, an item's `version`, it refuses if the item has changed since.
        """
        with self._changing(name, seen):
            self.queue.answer(name, ReviewAnswer(value, note, comment), self.by)
            return self.item(name)

    def undo(self, name: str, *, seen: str | None = None) -> Item:
        with self._changing(name, seen):
            self.queue.undo(name, self.by)
            return self.item(name)

    @contextmanager
    def page(self, port: int = 0) -> Iterator[str]:
        """Serve the page for the length of a `with` block. Gives its address, with the token."""
        from voirdire.commands.review.server import serving  # `decide` needs no web server

        with serving(self, port) as address:
            yield address

    @contextmanager
    def _changing(self, name: str, seen: str | None) -> Iterator[None]:
        with self._store.transaction():
            version = self.item(name).version
            if seen not in (None, version):
                raise Conflict(
                    "Not saved: this was changed elsewhere, or graded again, since you opened it.",
                    fix="Look at it as it is now, and decide again.",
                )
            yield
        # Writing a large class's files takes longer than the next item may, so it awaits a pause.
        if self._unpublished:
            self._unpublished.cancel()
        self._unpublished = threading.Timer(_QUIET_SECONDS, self._publish_or_warn)
        self._unpublished.start()

    def _publish(self) -> None:
        with self._publishing:
            self.queue.publish()

    def _publish_or_warn(self) -> None:
        try:
            self._publish()
        except (VoirdireError, OSError) as error:
            logging.getLogger(__name__).warning("The decisions are stored, but: %s", error)
