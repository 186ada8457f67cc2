"""Which session last wrote each file, and whether this one has looked at it since."""

from __future__ import annotations

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tezgah_core.evidence.calls import CallEnded
from tezgah_core.evidence.sessions import LIVE_SECONDS, find_session
from tezgah_core.evidence.visit import Visit, digest
from tezgah_core.gate.paths import real, within
from tezgah_core.sdk.actions import ApplyPatch, EditFile, WriteFile
from tezgah_core.sdk.events import Ending, ToolResult
from tezgah_core.shell.reader import read_call

_FILES_NOTED = 100


class Written(NamedTuple):
    """`mark` names that one write."""

    host: str
    mark: str


def _key(path: Path) -> str:
    return f"wrote:{digest(str(path))}"


def note_writes(visit: Visit, result: ToolResult) -> None:
    if result.outcome.ending is Ending.FAILED or not _may_have_written(visit, result):
        return
    paths = {real(write.path) for write in read_call(result.call, visit.env).writes[:_FILES_NOTED]}
    with visit.ledger.transaction():
        for path in paths:
            if within(path, visit.root):
                visit.ledger.remember(
                    visit.origin.worktree, _key(path), f"{time.time()} {visit.origin.session}"
                )


def _may_have_written(visit: Visit, result: ToolResult) -> bool:
    kinds = set(map(type, result.call.actions))
    if kinds & {WriteFile, EditFile, ApplyPatch}:
        return True
    ended = visit.ledger.latest(CallEnded, session=visit.origin.session) if kinds else None
    return bool(ended and ended.record.after != ended.record.before)


def unseen_write(visit: Visit, path: Path) -> Written | None:
    """The latest write to `path`, if another live session made it and this one has not read it since."""
    when, _, writer = (visit.ledger.recall(visit.origin.worktree, _key(path)) or "").partition(" ")
    if not writer or writer == visit.origin.session or visit.recall(_key(path)) == when:
        return None
    session = find_session(visit.ledger, writer)
    live = session is not None and session.ended is None and time.time() - session.seen < LIVE_SECONDS
    return Written(session.host, when) if session and live else None


def note_reads(visit: Visit, paths: Iterable[Path]) -> None:
    for path in map(real, paths):
        if written := unseen_write(visit, path):
            visit.remember(_key(path), written.mark)
