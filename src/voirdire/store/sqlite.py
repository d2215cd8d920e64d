"""The store.

`cache` holds what was costly to learn, under a digest of all that it depends on, so an entry is
never stale. `records` holds what a run found. A run is one set of settings: changing a setting
starts another run in the same file, which keeps the earlier one and shares its cache.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self, cast

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from voirdire.core.errors import InputError, RunStopped
from voirdire.core.kinds import kind_of
from voirdire.core.surrogates import encodable, json_bytes

FORMAT = 1
FILENAME = "run.sqlite"

_APPLICATION_ID = int.from_bytes(b"voir")
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE cache (key TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE runs (id TEXT PRIMARY KEY, command TEXT NOT NULL, opened INTEGER NOT NULL);
    CREATE TABLE records (
        run TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (run, kind, key)
    );
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Store:
    """Safe to share between threads. One process at a time may open a folder for writing a run.

    People's journals belong to no run, so they are added to beside that process, in transactions.
    """

    def __init__(self, folder: Path, *, write: bool = False, cache_only: bool = False) -> None:
        """With `cache_only`, as in a dry run, runs and their records are left as they are."""
        self._cache_only = cache_only
        self.folder = folder
        self._path = folder / FILENAME
        self._mutex = threading.RLock()
        with ExitStack() as resources:
            if write:
                self._lock(resources)
            elif not self._path.is_file():
                raise InputError(f"{folder} holds no run: it has no {FILENAME}.")
            try:
                self._db = sqlite3.connect(
                    self._path, isolation_level=None, check_same_thread=False
                )
                resources.callback(self._db.close)
                self._prepare(write)
            except sqlite3.DatabaseError as error:
                raise InputError(f"Cannot open {self._path}: {error}.") from error
            self._resources = resources.pop_all()

    def _lock(self, resources: ExitStack) -> None:
        try:
            # It holds students' work and marks, and so do the reports beside it.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            lock = FileLock(self.folder / ".lock", timeout=0, thread_local=False)
            resources.enter_context(lock)
        except Timeout as error:
            raise InputError(
                f"Another voirdire process is writing to {self.folder}.",
                fix="Wait for it to finish, or choose another folder with --out.",
            ) from error
        except OSError as error:
            raise InputError(f"Cannot write to {self.folder}: {error.strerror}.") from error

    def _prepare(self, write: bool) -> None:
        def pragma(name: str) -> int:
            return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

        if write and not pragma("schema_version"):
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(_SCHEMA)
        if pragma("application_id") != _APPLICATION_ID:
            raise InputError(f"{self._path} is not a voirdire store.")
        if pragma("user_version") > FORMAT:
            raise InputError(f"{self._path} is from a newer voirdire.", fix="Upgrade to open it.")
        # Each commit then survives the death of the process, without waiting for the disk.
        self._db.execute("PRAGMA synchronous = NORMAL")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._mutex:
            self._resources.close()

    def recall[Value](self, key: str, shape: type[Value]) -> Value | None:
        rows = self._execute("SELECT body FROM cache WHERE key = ?", key)
        return self._load(shape, rows[0][0]) if rows else None

    def remember(self, key: str, value: object) -> None:
        self._execute("INSERT OR REPLACE INTO cache VALUES (?, ?)", key, _dump(value))

    def check_kind(self, command: str) -> None:
        """Classes, audits and `rubric` commands each write their own report.html."""
        kinds = {each.split()[0] for each in self.runs().values()}
        if kinds and command.split()[0] not in kinds:
            raise InputError(
                f"{self.folder} holds the results of `voirdire {min(kinds)}`, "
                "whose report this would overwrite.",
                fix="Choose another folder with --out.",
            )

    def runs(self) -> dict[str, str]:
        """The command of each, the latest last."""
        return dict(self._execute("SELECT id, command FROM runs ORDER BY opened"))

    def open_run(self, run: str, command: str) -> None:
        self.check_kind(command)
        if not self._cache_only:
            self._make_latest(run, command)

    def _make_latest(self, run: str, command: str) -> None:
        latest = "SELECT coalesce(max(opened), 0) + 1 FROM runs"
        self._execute(f"INSERT OR REPLACE INTO runs VALUES (?, ?, ({latest}))", run, command)

    def restore_runs(self, earlier: Mapping[str, str]) -> None:
        """To what `runs` gave before."""
        with self.transaction():
            self._execute("DELETE FROM runs")
            for run, command in earlier.items():
                self._make_latest(run, command)

    def latest_run(self, command: str = "%") -> str | None:
        """Of that command, or of any."""
        rows = self._execute("SELECT id FROM runs WHERE command LIKE ? ORDER BY opened", command)
        return str(rows[-1][0]) if rows else None

    def put(self, run: str, records: Iterable[tuple[tuple[str, ...], object]]) -> None:
        """Store each keyed record under its kind: all of them, or none."""
        if self._cache_only:
            return
        rows = [(run, kind_of(type(each)), _key(key), _dump(each)) for key, each in records]
        with self.transaction():
            self._db.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", rows)

    def copy(self, source: str, target: str, shape: type, *key: str) -> None:
        """Give the run `target` the record that `source` has under this key, or else none."""
        if self._cache_only or source == target:
            return
        which, values = "WHERE run = ? AND kind = ? AND key = ?", (kind_of(shape), _key(key))
        rows = f"SELECT ?, kind, key, body FROM records {which}"
        with self.transaction():
            self._execute(f"DELETE FROM records {which}", target, *values)
            self._execute(f"INSERT INTO records {rows}", target, source, *values)

    def clear(self, run: str, shape: type) -> None:
        if not self._cache_only:
            self._execute("DELETE FROM records WHERE run = ? AND kind = ?", run, kind_of(shape))

    def discard(self, shape: type, *key: str) -> None:
        """From every run."""
        query = "DELETE FROM records WHERE kind = ? AND key = ?"
        self._execute(query, kind_of(shape), _key(key))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No other thread or process writes meanwhile, so what is read inside it still holds."""
        with self._guarded():
            if self._db.in_transaction:
                yield
                return
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield

    def get[Value](self, run: str, shape: type[Value], *key: str) -> Value | None:
        query = "SELECT body FROM records WHERE run = ? AND kind = ? AND key = ?"
        rows = self._execute(query, run, kind_of(shape), _key(key))
        return self._load(shape, rows[0][0]) if rows else None

    def all[Value](self, run: str, shape: type[Value]) -> Iterator[Value]:
        """In the order of their keys, a page at a time."""
        query = """SELECT key, body FROM records WHERE run = ? AND kind = ? AND key > ?
                   ORDER BY key LIMIT 1000"""
        last = ""
        while rows := self._execute(query, run, kind_of(shape), last):
            last = rows[-1][0]
            yield from (self._load(shape, body) for _, body in rows)

    def _load[Value](self, shape: type[Value], body: str) -> Value:
        try:
            return cast(Value, _adapter(shape).validate_json(body))
        except ValidationError as error:
            raise InputError(
                f"{self._path} holds a record that cannot be read ({shape.__name__}).",
                fix="It is damaged, or from an unreleased voirdire. Use another folder.",
            ) from error

    def _execute(self, statement: str, *values: str) -> list[Any]:
        with self._guarded():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._mutex:
                yield
        except sqlite3.DatabaseError as error:
            raise RunStopped(
                f"Cannot use {self._path}: {error}.",
                fix="Nothing stored is lost. Mend the cause and run the same command again.",
            ) from error


def _key(parts: Iterable[str]) -> str:
    return json.dumps(list(map(encodable, parts)))


def _dump(value: object) -> str:
    return json_bytes(value, _adapter(type(value)).dump_json).decode()


def digest(*parts: object) -> str:
    """A key that changes whenever its parts do. They are JSON-like values and dataclasses."""
    return hashlib.blake2b(json_bytes(parts), digest_size=16).hexdigest()
