"""One worktree's checkpoints, in a SQLite file of their own.

A row of `versions` holds for the checkpoints from `since` up to, but not including, `until`. So a checkpoint
costs only its changes, and any two can be compared without reading the rest of the tree.
"""

from __future__ import annotations

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tezgah_core.evidence.checkpoints.model import ABSENT, Change, Checkpoint, Version
from tezgah_core.evidence.database import BUSY_SECONDS, Schema, connect
from tezgah_core.evidence.visit import digest
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.places import Places
from tezgah_core.settings.scope import Scope

FOLDER = "checkpoints"
NOW = 2**62
_NAMED_SECONDS = 3_600
_MIGRATIONS = (
    """
    CREATE TABLE checkpoints (id INTEGER PRIMARY KEY, time REAL NOT NULL, digest TEXT NOT NULL);
    CREATE TABLE versions (
        path BLOB, since INTEGER, until INTEGER, mode INTEGER NOT NULL, hash BLOB NOT NULL,
        size INTEGER NOT NULL,
        saved INTEGER NOT NULL, ignored INTEGER NOT NULL, PRIMARY KEY (path, since)
    ) WITHOUT ROWID;
    CREATE INDEX versions_by_since ON versions (since);
    CREATE INDEX versions_unsaved ON versions (path) WHERE NOT saved AND until IS NULL;
    CREATE TABLE blobs (hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE heads (time REAL NOT NULL, name TEXT NOT NULL);
    CREATE TABLE named (path BLOB PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
    CREATE INDEX named_by_time ON named (time);
    CREATE TABLE notes (name TEXT NOT NULL UNIQUE, value BLOB NOT NULL);
    """,
)
_COLUMNS = "mode, hash, size, saved, ignored"
# Without a limit, a worker's threads would each keep 2 MB of pages for each worktree.
_TUNING = ("cache_size = -512", "journal_size_limit = 4194304")


class DamagedBlobError(TezgahError):
    """Saved content is missing, or is not what was saved."""


def schema_named(name: str) -> Schema:
    return Schema(f"{FOLDER}/{name}", _MIGRATIONS)


def schema_of(root: Path) -> Schema:
    return schema_named(f"{digest(os.fspath(root))}.sqlite")


class Store:
    def __init__(self, places: Places, schema: Schema) -> None:
        self.path = schema.path(places)
        self.connection = connect(places, schema)
        self.execute = self.connection.execute
        for setting in _TUNING:
            self.execute(f"PRAGMA {setting}")

    @classmethod
    def open(cls, scope: Scope) -> Store:
        return cls(scope.places, schema_of(scope.root))

    @classmethod
    def existing(cls, scope: Scope) -> Store | None:
        schema = schema_of(scope.root)
        return cls(scope.places, schema) if schema.path(scope.places).exists() else None

    @contextmanager
    def writing(self, wait: float) -> Iterator[None]:
        """One transaction. It is also the lock that lets one scan of a worktree run at a time."""
        self.execute(f"PRAGMA busy_timeout = {int(wait * 1000)}")
        try:
            self.execute("BEGIN IMMEDIATE")
        finally:
            self.execute(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")
        with self.connection:
            yield

    def value(self, query: str, *arguments: object) -> Any:
        row = self.execute(query, arguments).fetchone()
        return row[0] if row else None

    def latest(self) -> Checkpoint | None:
        row = self.execute("SELECT id, digest FROM checkpoints ORDER BY id DESC LIMIT 1").fetchone()
        return Checkpoint(*row) if row else None

    def time_of(self, checkpoint: int) -> float | None:
        """None if there is no such checkpoint, or no longer."""
        found: float | None = self.value("SELECT time FROM checkpoints WHERE id = ?", min(checkpoint, NOW))
        return found

    def version(self, path: bytes, at: int = NOW) -> Version | None:
        query = f"SELECT {_COLUMNS} FROM versions WHERE path = ? AND since <= ? ORDER BY since DESC LIMIT 1"
        row = self.execute(query, (path, at)).fetchone()
        return _version(*row) if row else None

    def versions(self, at: int, folder: bytes = b"") -> Iterator[tuple[bytes, Version]]:
        """Everything inside a folder at one checkpoint, in order."""
        low, high = (folder + b"/", folder + b"0") if folder else (b"", b"\xff" * 256)
        rows = self.execute(
            f"SELECT path, {_COLUMNS} FROM versions WHERE path > ? AND path < ? AND mode"
            " AND since <= ?3 AND (until IS NULL OR until > ?3)",
            (low, high, at),
        )
        return ((path, _version(*rest)) for path, *rest in rows)

    def unsaved(self) -> dict[bytes, Version]:
        query = (
            f"SELECT path, {_COLUMNS} FROM versions INDEXED BY versions_unsaved WHERE "
            "NOT saved AND until IS NULL"
        )
        return {path: _version(*rest) for path, *rest in self.execute(query)}

    def touched(self, before: int, after: int) -> list[bytes]:
        """The paths that changed between two checkpoints, even if they changed back, in order."""
        query = (
            "SELECT DISTINCT path FROM versions INDEXED BY versions_by_since WHERE since > ? AND since <= ?"
        )
        return sorted(path for (path,) in self.execute(query, sorted((before, after))))

    def changes(self, before: int, after: int) -> list[Change]:
        """Folders too."""
        paths = self.touched(before, after)
        found = (
            Change(path, self.version(path, before), self.version(path, after) or ABSENT) for path in paths
        )
        return [change for change in found if (change.before or ABSENT) != change.after]

    def set_version(self, path: bytes, version: Version, since: int, *, first: bool) -> None:
        if not first:
            self.execute("UPDATE versions SET until = ? WHERE path = ? AND until IS NULL", (since, path))
        self.execute(
            "INSERT OR REPLACE INTO versions VALUES (?, ?, NULL, ?, ?, ?, ?, ?)",
            (path, since, version.mode, version.hash, version.size, version.saved, version.ignored),
        )

    def history(self, path: bytes, after: int) -> list[tuple[int, Version]]:
        """Each version since a checkpoint, with the checkpoint that first had it."""
        query = f"SELECT since, {_COLUMNS} FROM versions WHERE path = ? AND since > ? ORDER BY since"
        return [(since, _version(*rest)) for since, *rest in self.execute(query, (path, after))]

    def add_named(self, paths: list[bytes]) -> None:
        now = time.time()
        self.connection.executemany(
            "INSERT OR REPLACE INTO named VALUES (?, ?)", ((path, now) for path in paths)
        )

    def named_lately(self, *, present: bool = False) -> list[bytes]:
        """The ignored paths that calls named within the hour."""
        exists = (
            "AND (SELECT mode FROM versions WHERE path = named.path ORDER BY since DESC)" if present else ""
        )
        rows = self.execute(
            f"SELECT path FROM named WHERE time > ? {exists}", (time.time() - _NAMED_SECONDS,)
        )
        return [path for (path,) in rows]

    def has_blob(self, name: bytes) -> bool:
        return bool(self.value("SELECT 1 FROM blobs WHERE hash = ?", name))

    def add_blob(self, name: bytes, content: bytes) -> int:
        """Returns the bytes that it takes up."""
        packed = zlib.compress(content, 1)
        self.execute("INSERT OR REPLACE INTO blobs VALUES (?, ?)", (name, packed))
        return len(packed)

    def content(self, version: Version) -> bytes:
        try:
            content = zlib.decompress(
                self.value("SELECT data FROM blobs WHERE hash = ?", version.hash) or b""
            )
        except (zlib.error, TypeError, sqlite3.DatabaseError) as error:
            raise DamagedBlobError("its saved copy is damaged") from error
        if hashlib.sha256(content).digest() != version.hash:
            raise DamagedBlobError("its saved copy is damaged")
        return content

    def head(self, at: float = NOW) -> str:
        """The commit that was checked out at that time. Empty where there was none."""
        return self.value("SELECT name FROM heads WHERE time <= ? ORDER BY rowid DESC LIMIT 1", at) or ""

    def set_head(self, commit: str) -> None:
        if commit != self.head():
            self.execute("INSERT INTO heads VALUES (?, ?)", (time.time(), commit))

    def note(self, name: str) -> bytes:
        return self.value("SELECT value FROM notes WHERE name = ?", name) or b""

    def set_note(self, name: str, value: bytes) -> None:
        query = "INSERT INTO notes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
        self.execute(query, (name, value))

    def bytes_used(self) -> int:
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(pages * self.value("PRAGMA page_size"))


def _version(mode: int, name: bytes, size: int, saved: int, ignored: int) -> Version:
    return Version(mode, name, size, bool(saved), bool(ignored))
