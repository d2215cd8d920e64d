"""One SQLite file per run folder, written as results arrive."""

from voirdire.store.keys import digest
from voirdire.store.sqlite import Store

__all__ = ["Store", "digest"]
