"""Writes outside the task's scope that no reading foresaw, found by comparing checkpoints."""

from __future__ import annotations

import os
from typing import ClassVar

from attrs import frozen

from tezgah_core.evidence.calls import CallEnded, CallNames, Cause, Changed
from tezgah_core.evidence.checkpoints import api as checkpoints
from tezgah_core.evidence.checkpoints.model import Change
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import ToolCall
from tezgah_core.settings.text import printable
from tezgah_core.workspace.task import Task, active_task

_KEPT = 50
_NAMED = 5
_PROSE = (b".md", b".markdown", b".rst", b".adoc")


@frozen
class Stray:
    """`before` is the checkpoint that holds the files as they were."""

    KIND: ClassVar[str] = "stray"
    task: str
    paths: tuple[str, ...]
    before: int

    @property
    def summary(self) -> str:
        return f"outside task {self.task}: {', '.join(self.paths)}"


def note_strays(visit: Visit, call: ToolCall, task: Task) -> str | None:
    """After a call: what to tell the agent, if it changed what the task does not allow."""
    ended = visit.ledger.latest(CallEnded, tag=CallNames.of(call).signature)
    if (
        not (ended and ended.record.before and ended.record.after)
        or ended.record.before == ended.record.after
    ):
        return None
    # What `git pull` or a commit hook brought is not the agent's writing.
    cause = visit.ledger.latest(Changed, session=visit.origin.session, after=ended.id)
    if cause and cause.record.cause is not Cause.EDIT:
        return None
    changed = _names(checkpoints.changes(visit.scope, ended.record.before, ended.record.after))
    undone = _undone(visit, ended.record.after)
    paths = [name for name in changed if not task.allows(name) and name not in undone]
    if not paths:
        return None
    visit.add(Stray(task.id, tuple(paths[:_KEPT]), ended.record.before))
    return (
        f"tezgah (task): this call changed {_listed(paths)}, outside the task. {task.terms} "
        "Change nothing more there, and tell the user which files these are."
    )


def report_at_stop(visit: Visit) -> None:
    """The user hears of it from tezgah, whatever the agent's reply says."""
    if paths := _standing_strays(visit):
        visit.notices.append(
            f"the agent changed {_listed(paths)}, outside the active task's phase or scope. "
            "`tezgah rollback` can undo that."
        )


def _standing_strays(visit: Visit) -> list[str]:
    """This turn's stray files that were not put back, and that the task still does not allow."""
    entries = visit.ledger.find(Stray, session=visit.origin.session, after=visit.origin.turn)
    if not entries or not (task := active_task(visit.scope)):
        return []
    now = checkpoints.take(visit)
    undone = _undone(visit, now.id) if now else set()
    paths = dict.fromkeys(name for entry in reversed(entries) for name in entry.record.paths)
    return [name for name in paths if name not in undone and not task.allows(name)]


def _undone(visit: Visit, now: int) -> set[str]:
    """The stray files that are again as they were before the first call that strayed into them."""
    first: dict[str, int] = {}
    for entry in visit.ledger.find(Stray, session=visit.origin.session, limit=20):
        first.update(dict.fromkeys(entry.record.paths, entry.record.before))
    differing = {at: set(_names(checkpoints.changes(visit.scope, at, now))) for at in set(first.values())}
    return {name for name, at in first.items() if name not in differing[at]}


def _names(changes: list[Change]) -> list[str]:
    """Caches and reports that a check leaves behind are no writing."""
    return [os.fsdecode(change.path) for change in changes if change.is_code or _is_prose(change)]


def _is_prose(change: Change) -> bool:
    stem, suffix = os.path.splitext(change.path)
    # Without its suffix, only its folder can tell against it, as for .pytest_cache/README.md.
    return suffix.lower() in _PROSE and not change.ignored and checkpoints.is_code(stem)


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _NAMED} more" if len(paths) > _NAMED else ""
    return printable(", ".join(paths[:_NAMED]) + more)
