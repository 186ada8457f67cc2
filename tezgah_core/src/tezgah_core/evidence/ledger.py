"""The append-only record of what happened, and the small per-session memory beside it."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from attrs import frozen

from tezgah_core.evidence.database import Schema, connect
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.codec import structure, unstructure
from tezgah_core.settings.places import Places

SUMMARY_LIMIT = 200
FIELD_LIMIT = 2_000
MEMORY_LIMIT = 200_000

SCHEMA = Schema(
    "ledger.sqlite",
    (
        """
        CREATE TABLE entries (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, host TEXT NOT NULL, session TEXT NOT NULL,
            agent TEXT, turn INTEGER NOT NULL, worktree TEXT NOT NULL, kind TEXT NOT NULL,
            summary TEXT NOT NULL, data TEXT NOT NULL, tag TEXT, key TEXT
        );
        CREATE INDEX entries_by_session ON entries (session, kind);
        CREATE INDEX entries_by_worktree ON entries (worktree, kind);
        CREATE INDEX entries_by_tag ON entries (tag, kind) WHERE tag IS NOT NULL;
        CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL;
        CREATE TABLE sessions (
            id TEXT PRIMARY KEY, host TEXT NOT NULL, worktree TEXT NOT NULL, turn INTEGER NOT NULL,
            started REAL NOT NULL, seen REAL NOT NULL, ended REAL
        ) WITHOUT ROWID;
        CREATE TABLE memory (owner TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (owner, key));
        """,
    ),
)


class Record(Protocol):
    """A frozen attrs class that the ledger stores. Fields added to a released one need a default."""

    KIND: ClassVar[str]

    @property
    def summary(self) -> str:
        """One line for `tezgah log`."""


R = TypeVar("R", bound=Record)


@frozen
class Origin:
    """Who an entry belongs to. A command run outside any session has an empty host and session."""

    worktree: str
    host: str = ""
    session: str = ""
    agent: str | None = None
    turn: int = 0


@frozen
class Entry(Generic[R]):
    id: int
    time: float
    origin: Origin
    record: R


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    @classmethod
    def open(cls, places: Places) -> Ledger:
        return cls(connect(places, SCHEMA))

    @classmethod
    def existing(cls, places: Places) -> Ledger | None:
        """For readers, which must create nothing."""
        return cls.open(places) if SCHEMA.path(places).exists() else None

    @classmethod
    def in_memory(cls) -> Ledger:
        """For dry runs, replays, and a hook whose state folder cannot be used."""
        return cls(SCHEMA.in_memory())

    def add(self, origin: Origin, record: Record, *, tag: str | None = None, key: str | None = None) -> int:
        """Stores a record with its text redacted and then cut, and returns its id.

        `tag` is for finding it again. `key` makes a retry harmless: a second entry with the same one is
        dropped, and its id is 0.
        """
        cursor = self.connection.execute(
            "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                time.time(),
                origin.host,
                origin.session,
                origin.agent,
                origin.turn,
                storable(origin.worktree),
                record.KIND,
                storable(excerpt(record.summary, SUMMARY_LIMIT)),
                json.dumps(_redacted(unstructure(record))),
                tag,
                key,
            ),
        )
        return (cursor.lastrowid or 0) if cursor.rowcount else 0

    def find(
        self,
        kind: type[R],
        *,
        session: str | None = None,
        worktree: str | None = None,
        tag: str | None = None,
        key: str | None = None,
        after: int = 0,
        limit: int = -1,
    ) -> list[Entry[R]]:
        """Newest first. On a hook's path, always bound the search with `after`, `limit`, `tag` or `key`."""
        filters = {"key": key, "tag": tag, "session": session, "worktree": worktree}
        given = {column: storable(value) for column, value in filters.items() if value is not None}
        # The first filter is the narrowest, and SQLite has no statistics to tell it so.
        index = f"INDEXED BY entries_by_{next(iter(given))}" if given else ""
        rows = self.connection.execute(
            f"SELECT id, time, data, worktree, host, session, agent, turn FROM entries {index}"
            f" WHERE kind = ? AND id > ? {''.join(f'AND {column} = ? ' for column in given)}"
            " ORDER BY id DESC LIMIT ?",
            (kind.KIND, after, *given.values(), limit),
        )
        return [Entry(row[0], row[1], Origin(*row[3:]), structure(json.loads(row[2]), kind)) for row in rows]

    def latest(self, kind: type[R], **filters: Any) -> Entry[R] | None:
        return next(iter(self.find(kind, limit=1, **filters)), None)

    def remember(self, owner: str, key: str, value: str | None) -> None:
        """`owner` is a session's id or a worktree's path. None forgets the value."""
        name = (storable(owner), storable(key))
        if value is None:
            self.connection.execute("DELETE FROM memory WHERE owner = ? AND key = ?", name)
        else:
            kept = storable(excerpt(value, MEMORY_LIMIT))
            self.connection.execute("INSERT OR REPLACE INTO memory VALUES (?, ?, ?)", (*name, kept))

    def recall(self, owner: str, key: str) -> str | None:
        query = "SELECT value FROM memory WHERE owner = ? AND key = ?"
        row = self.connection.execute(query, (storable(owner), storable(key))).fetchone()
        return row[0] if row else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside, or none. Other sessions wait, so do nothing slow in it."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield


def storable(text: str) -> str:
    """SQLite takes only valid UTF-8, which a file name or a payload need not be."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _redacted(value: Any) -> Any:
    if isinstance(value, str):
        return excerpt(value, FIELD_LIMIT)
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_redacted(item) for item in value]
    return value
