"""One SQLite file per run folder, written as results arrive."""

from voirdire.store.sqlite import Store, digest

__all__ = ["Store", "digest"]
