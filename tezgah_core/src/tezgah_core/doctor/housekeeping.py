"""Disk use, and removing what is old. Each removal yields one line for the user."""

from __future__ import annotations

import os
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from attrs import frozen

from tezgah_core.evidence.checkpoints.store import FOLDER
from tezgah_core.evidence.ledger import SCHEMA, Ledger
from tezgah_core.runtime.plugins import Plugins
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.host import HostInfo, SessionStore
from tezgah_core.settings.features import find_program
from tezgah_core.settings.scope import Scope

_DAY = 86_400
_DELETE_SECONDS = 60
_OLD_SESSIONS = "SELECT id FROM sessions WHERE seen < :before"
_OLD_ENTRIES = (
    "entries WHERE time < :before AND session NOT IN (SELECT id FROM sessions WHERE seen >= :before)"
)


@frozen
class Usage:
    name: str
    path: Path
    bytes: int


def disk_use(scope: Scope, plugins: Plugins) -> list[Usage]:
    places = scope.places
    paths = {
        "ledger": SCHEMA.path(places),
        "checkpoints": places.state / FOLDER,
        "backups": places.state / "backups",
        "cache": places.cache,
        "code graph": scope.root / ".codegraph",
    }
    paths |= {
        f"{info.name} sessions": info.store.path(scope.env) for info in plugins.descriptions() if info.store
    }
    return [Usage(name, path, _size(path)) for name, path in paths.items() if path.exists()]


def clean(scope: Scope, plugins: Plugins, days: int, *, dry: bool) -> Iterator[str]:
    """A session that has been used within `days` is kept whole."""
    before, state = time.time() - days * _DAY, scope.places.state
    if ledger := Ledger.existing(scope.places):
        yield f"{_forget(ledger, before, dry)} ledger entries older than {days} days"
    kinds = {
        "checkpoint stores": (state / FOLDER).glob("*.sqlite"),
        "backups": (state / "backups").glob("*"),
        "damaged stores": state.rglob("*.corrupt-*-*-????"),
    }
    for kind, paths in kinds.items():
        old = [path for path in paths if max(one.stat().st_mtime for one in _with_journals(path)) < before]
        for path in () if dry else old:
            _remove(path)
        yield f"{len(old)} {kind} older than {days} days"
    for info, store in () if dry else _stores(scope, plugins):
        with suppress(_InUseError):
            _execute(info, store.path(scope.env), "VACUUM")


def prune_sessions(scope: Scope, plugins: Plugins, days: int, *, dry: bool) -> Iterator[str]:
    """The host's own program deletes each, since only it knows what belongs to a session."""
    for info, store in _stores(scope, plugins):
        idle = _execute(info, store.path(scope.env), store.idle, time.time() - days * _DAY)
        if idle and not dry:
            for session in idle:
                _delete(scope, info, store, session)
            _execute(info, store.path(scope.env), "VACUUM")
        yield f"{len(idle)} {info.title} sessions idle for over {days} days"


class _InUseError(TezgahError):
    """A host has its database open."""


def _stores(scope: Scope, plugins: Plugins) -> list[tuple[HostInfo, SessionStore]]:
    stores = ((info, info.store) for info in plugins.descriptions() if info.store)
    return [(info, store) for info, store in stores if store.path(scope.env).is_file()]


def _execute(info: HostInfo, database: Path, query: str, *parameters: float) -> list[str]:
    try:
        with closing(sqlite3.connect(database, timeout=0, isolation_level=None)) as connection:
            # In WAL mode this lock is refused for as long as any other process has the file open.
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            return [str(row[0]) for row in connection.execute(query, parameters)]
    except sqlite3.Error as error:
        raise _InUseError(f"{database} cannot be used: {error}. Close {info.title} first.") from error


def _delete(scope: Scope, info: HostInfo, store: SessionStore, session: str) -> None:
    if not (program := find_program(scope.env, info.program)):
        raise TezgahError(f"`{info.program}` is not on the PATH, and only it can delete its sessions.")
    command = [program, *store.delete, session]
    try:
        subprocess.run(
            command, env=scope.env, input=b"", capture_output=True, timeout=_DELETE_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        raise TezgahError(f"{info.title} did not delete the session {session}: {error}") from error


def _forget(ledger: Ledger, before: float, dry: bool) -> int:
    run, cut = ledger.connection.execute, {"before": before}
    count = int(run(f"SELECT count(*) FROM {_OLD_ENTRIES}", cut).fetchone()[0])
    if not dry:
        with ledger.transaction():
            run(f"DELETE FROM {_OLD_ENTRIES}", cut)
            run(f"DELETE FROM memory WHERE owner IN ({_OLD_SESSIONS})", cut)
            run(f"DELETE FROM sessions WHERE id IN ({_OLD_SESSIONS})", cut)
        ledger.connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
    return count


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    for file in _with_journals(path):
        file.unlink(missing_ok=True)


def _with_journals(path: Path) -> list[Path]:
    return [*path.parent.glob(f"{path.name}-*"), path]


def _size(path: Path) -> int:
    files = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names]
    total = 0
    for file in files if path.is_dir() else _with_journals(path):
        with suppress(OSError):
            total += os.lstat(file).st_size
    return total
