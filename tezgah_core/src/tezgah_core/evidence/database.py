"""Opens tezgah's SQLite stores: owner-only, versioned, and one connection for each thread."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.places import Places

BUSY_SECONDS = 3.0
_CONNECTIONS_KEPT = 8


class StoreError(TezgahError):
    """A store cannot be used. Nothing in it was changed."""


@frozen
class Schema:
    """`name` is a path under the state folder. Step N of `migrations` takes format N to N + 1."""

    name: str
    migrations: tuple[str, ...]

    def path(self, places: Places) -> Path:
        return places.state / self.name

    def in_memory(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", isolation_level=None)
        _migrate(connection, self)
        return connection


class _Open(threading.local):
    def __init__(self) -> None:
        self.stores: dict[tuple[Path, str], tuple[sqlite3.Connection, str, int]] = {}


_open = _Open()


def connect(places: Places, schema: Schema) -> sqlite3.Connection:
    """In autocommit mode. Raises `StoreError`, or `sqlite3.DatabaseError` for a damaged file."""
    key = (places.state, schema.name)
    if key in _open.stores:
        connection, name, inode = _open.stores[key]
        if _inode(name) == inode:
            return connection
        _open.stores.pop(key)[0].close()
    if len(_open.stores) >= _CONNECTIONS_KEPT:
        del _open.stores[next(iter(_open.stores))]
    path = schema.path(places)
    try:
        places.private(*Path(schema.name).parent.parts)
        connection = _connect(path, schema)
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(f"{path} cannot be used: {error}") from error
    _open.stores[key] = (connection, str(path), _inode(str(path)))
    return connection


def _inode(name: str) -> int:
    try:
        return os.stat(name).st_ino
    except OSError:
        return -1


def _connect(path: Path, schema: Schema) -> sqlite3.Connection:
    if not path.exists():
        _create(path, schema)
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        _migrate(connection, schema)
        # With WAL this survives any kill; only a power cut can lose the last commits.
        connection.execute("PRAGMA synchronous = NORMAL")
        # Each of the worker's threads has a connection to each store, and the system caches the file anyway.
        connection.execute("PRAGMA cache_size = -256")
    except BaseException:
        connection.close()
        raise
    return connection


def _create(path: Path, schema: Schema) -> None:
    """Built aside and linked into place, because sessions that switch one file to WAL at once collide."""
    draft = path.with_name(f"{path.name}.{os.urandom(6).hex()}.new")
    draft.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            _migrate(connection, schema)
            connection.execute("PRAGMA journal_mode = WAL")
        os.link(draft, path)
    except FileExistsError:
        pass
    finally:
        draft.unlink()


def _migrate(connection: sqlite3.Connection, schema: Schema) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    known = len(schema.migrations)
    if version() > known:
        raise StoreError(f"{schema.name} was written by a newer tezgah, and is left as it is. Update tezgah.")
    if version() < known:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            for script in schema.migrations[version() :]:
                for statement in script.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {known}")


def is_corrupt(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def set_aside(places: Places, schema: Schema) -> str:
    """Renames a corrupt store so that a new one can start, and returns the words for the user."""
    path = schema.path(places)
    kept = f"{path}.corrupt-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    for suffix in ("-wal", "-shm", ""):
        if os.path.exists(f"{path}{suffix}"):
            os.rename(f"{path}{suffix}", f"{kept}{suffix}")
    return f"{path.name} was damaged. It is kept as {kept}, and a new one was started."
