"""Checkpoints as hooks use them. Nothing here raises for a store's fault: the answer is then unknown."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from tezgah_core.evidence.checkpoints import background
from tezgah_core.evidence.checkpoints.kinds import is_code, is_rebuilt
from tezgah_core.evidence.checkpoints.model import Change, Checkpoint
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.evidence.database import StoreError
from tezgah_core.evidence.visit import Visit
from tezgah_core.settings.scope import Scope

if TYPE_CHECKING:
    from tezgah_core.evidence.checkpoints.losses import Loss, Reach

__all__ = [
    "Change",
    "Checkpoint",
    "changes",
    "digest_of",
    "is_code",
    "is_rebuilt",
    "latest",
    "refresh",
    "take",
    "unrecoverable",
]

T = TypeVar("T")

# Under a client's deadline of 10 seconds, with room for the recorder's own wait.
DISCARD_SECONDS = 6.0
_GLANCE_SECONDS = 0.02


def take(visit: Visit, *, named: Iterable[Path] = (), wait: float = 2.0) -> Checkpoint | None:
    """The tree as it is now. An unchanged tree gives the same checkpoint again.

    `named` are absolute paths, saved even if git ignores them. None means unknown: the visit is dry, the
    user has been told of a fault, or `wait` seconds were too few and the work goes on in the background.
    """
    from tezgah_core.evidence.checkpoints.named import inside
    from tezgah_core.evidence.checkpoints.taking import attempt

    if visit.dry:
        return None
    result = attempt(visit.scope, inside(visit.root, named), wait=wait, mend=True)
    if result.notice:
        visit.tell(result.notice)
    if result.late and background.is_due(visit.scope, "late"):
        background.in_process(visit.scope)
    return result.checkpoint


def refresh(scope: Scope) -> None:
    """Has `latest` brought up to date soon. It is throttled, and a redraw can afford it."""
    if not (scope.worktree and background.is_due(scope, "refresh")):
        return
    resident = threading.current_thread() is not threading.main_thread()
    started = latest(scope) is not None
    if background.weight(scope) and not (resident and started):
        background.in_process(scope)
    elif resident:
        threading.Thread(target=_quietly, args=(scope, background.PATIENCE_SECONDS), daemon=True).start()
    elif started:
        # This process ends with its answer, and a small tree is scanned sooner than another one starts.
        _quietly(scope, _GLANCE_SECONDS)


def latest(scope: Scope) -> Checkpoint | None:
    """The last one taken, without looking at the tree."""
    return _read(scope, Store.latest)


def changes(scope: Scope, before: int, after: int) -> list[Change]:
    """The files and links that differ between two checkpoints."""
    found = _read(scope, lambda store: store.changes(before, after) if store.time_of(before) else None)
    return [change for change in found or () if change.has_content]


def digest_of(scope: Scope, checkpoint: int, patterns: Sequence[str]) -> str | None:
    """A digest of the files that match gitignore-style patterns, prose among them."""
    from pathspec import GitIgnoreSpec

    from tezgah_core.evidence.checkpoints.delta import share, spell

    def digest(store: Store) -> str | None:
        if not store.time_of(checkpoint):
            return None
        matches = GitIgnoreSpec.from_lines(patterns).match_file
        files = ((path, version) for path, version in store.versions(checkpoint) if version.counts)
        return spell(sum(share(path, version) for path, version in files if matches(os.fsdecode(path))))

    return _read(scope, digest)


def unrecoverable(visit: Visit, paths: Sequence[Path], reach: Reach | None = None) -> list[Loss]:
    """Saves what lies at or under the absolute `paths`, and returns what a discard would still lose.

    Wildcards are expanded. Build output, and paths outside the worktree, are passed over. `reach` is every
    file by default. A dry visit saves nothing and gets the same answer.
    """
    from tezgah_core.evidence.checkpoints.losses import Loss, Reach, Why, losses
    from tezgah_core.evidence.checkpoints.named import inside

    scope, reach = visit.scope, reach or Reach.ALL
    names = [name for name in inside(scope.root, paths) if os.path.lexists(scope.root / os.fsdecode(name))]
    if not names or visit.dry:
        return losses(scope, None, names, reach) if names else []
    if take(visit, named=paths if Reach.IGNORED in reach else (), wait=DISCARD_SECONDS):
        found = _read(scope, lambda store: losses(scope, store, names, reach))
        if found is not None:
            return found
    return [Loss(scope.root / os.fsdecode(name), Why.NO_CHECKPOINT) for name in names if not is_rebuilt(name)]


def _quietly(scope: Scope, wait: float) -> None:
    from tezgah_core.evidence.checkpoints.taking import attempt

    attempt(scope, wait=wait)


def _read(scope: Scope, query: Callable[[Store], T]) -> T | None:
    try:
        store = Store.existing(scope)
        return query(store) if store else None
    except (StoreError, sqlite3.Error):
        return None
