"""A worktree's checkpoints as a user reads them."""

from __future__ import annotations

import os

from attrs import frozen

from tezgah_core.evidence.checkpoints.diffs import visible_changes
from tezgah_core.evidence.checkpoints.history import History
from tezgah_core.evidence.checkpoints.model import Change
from tezgah_core.evidence.redaction import redact


@frozen
class Listed:
    """`changed` differs in the next checkpoint. Only the newest has `not_saved`: what is past a limit."""

    id: int
    time: float
    digest: str
    call: str | None
    session: str | None
    changed: list[str]
    not_saved: list[str]


def overview(history: History, limit: int) -> list[Listed]:
    """Oldest first."""
    store, now = history.store, history.now.id
    query = "SELECT id, time, digest FROM checkpoints WHERE id <= ? ORDER BY id DESC LIMIT ?"
    rows, following = [], now
    for checkpoint, time, digest in store.execute(query, (now, min(limit, now))).fetchall():
        step = history.step_from(checkpoint)
        changes = store.changes(checkpoint, following)
        changed = [_shown(change.path) for change in changes if change.has_content and _is_news(change)]
        unsaved = store.unsaved().items() if checkpoint == now else ()
        not_saved = [_shown(path) for path, version in unsaved if path and not version.ignored]
        call, session = (step.summary, step.origin.session) if step else (None, None)
        rows.append(Listed(checkpoint, time, digest, call, session, changed, not_saved))
        following = checkpoint
    return rows[::-1]


def last_changes(history: History) -> list[Change]:
    """Those of the last call or rollback that changed a file."""
    for step in reversed(history.steps):
        found = visible_changes(history.visit.scope, history.store, step.before, step.after)
        if changes := [change for change in found if step.covers(change.path, step.after)]:
            return changes
    return []


def _is_news(change: Change) -> bool:
    """An ignored file that is saved for the first time has not changed."""
    return change.before is not None or not change.ignored


def _shown(path: bytes) -> str:
    return redact(os.fsdecode(path))
