"""Keeps the checkpoints of all worktrees within their age and their quota."""

from __future__ import annotations

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from attrs import field, frozen, validators

from tezgah_core.evidence.checkpoints.store import Store, schema_named
from tezgah_core.evidence.database import StoreError
from tezgah_core.settings.scope import Scope

_EVERY_SECONDS = 3_600
_DAY = 86_400
# Old checkpoints go before the quota is reached, so that there is room for the next one.
_HIGH, _LOW = 0.9, 0.7
# The last call can be undone whatever its age and size.
_ALWAYS_KEPT = 3


@frozen
class Retention:
    checkpoint_days: float = field(default=14, validator=validators.gt(0))
    checkpoint_quota_mb: float = field(default=2_048, validator=validators.gt(0))

    @property
    def quota(self) -> int:
        return int(self.checkpoint_quota_mb * 2**20)


def tidy_when_due(store: Store, scope: Scope) -> None:
    """Once an hour, and whenever this store nears the quota. What cannot be done now waits for next time."""
    settings, now = scope.config.read(Retention), time.time()
    crowded = store.bytes_used() > settings.quota * _HIGH
    if not crowded and abs(now - float(store.note("tidied") or 0)) < _EVERY_SECONDS:
        return
    with suppress(sqlite3.OperationalError, OSError):
        with store.writing(0):
            store.set_note("tidied", b"%f" % now)
        oldest = now - settings.checkpoint_days * _DAY
        _forget(store, store.value("SELECT max(id) FROM checkpoints WHERE time < ?", oldest) or 0)
        room = settings.quota * _LOW - _tidy_others(store, scope, oldest, settings.quota * _HIGH)
        if store.bytes_used() > room + settings.quota * (_HIGH - _LOW):
            _shrink(store, room)


def _shrink(store: Store, room: float) -> None:
    while store.bytes_used() > room:
        first, last = store.execute("SELECT min(id), max(id) FROM checkpoints").fetchone()
        if first is None or not _forget(store, first + 1 + (last - first) // 4):
            return


def _forget(store: Store, below: int) -> bool:
    """Drops the checkpoints before `below`, and what only they held."""
    with store.writing(0):
        below = min(below, (store.value("SELECT max(id) FROM checkpoints") or 0) - _ALWAYS_KEPT + 1)
        if not store.execute("DELETE FROM checkpoints WHERE id < ?", (below,)).rowcount:
            return False
        since = store.time_of(below) or 0
        store.execute("DELETE FROM named WHERE time < ?", (since - _DAY,))
        store.execute(
            "DELETE FROM heads WHERE time < (SELECT max(time) FROM heads WHERE time <= ?)", (since,)
        )
        store.execute(
            "DELETE FROM versions WHERE until <= ?1 OR until IS NULL AND since < ?1"
            " AND (NOT mode OR ignored AND path NOT IN (SELECT path FROM named))",
            (below,),
        )
        store.execute("DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM versions)")
    store.connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)")
    return True


def _tidy_others(store: Store, scope: Scope, oldest: float, quota: float) -> int:
    """Removes the stores that are out of use, and then the least used while over quota.

    Returns what is left.
    """
    others = sorted(
        (path for path in store.path.parent.glob("*.sqlite") if path != store.path), key=_last_write
    )
    total = sum(map(_size, others))
    for path in others:
        written, size = _last_write(path), _size(path)
        if written >= oldest and total + store.bytes_used() <= quota:
            break
        # A damaged store, or one of a newer tezgah, is not ours to judge.
        with suppress(StoreError, sqlite3.DatabaseError):
            other = Store(scope.places, schema_named(path.name))
            if written < time.time() - _DAY or written < oldest:
                for file in _files(path):
                    file.unlink(missing_ok=True)
            else:
                _shrink(other, quota - (total - size) - store.bytes_used())
            total += _size(path) - size
    return total


def _files(store: Path) -> list[Path]:
    return list(store.parent.glob(f"{store.name}-*")) + [store] * store.exists()


def _size(store: Path) -> int:
    return store.stat().st_size if store.exists() else 0


def _last_write(store: Path) -> float:
    return max((file.stat().st_mtime for file in _files(store)), default=0)
