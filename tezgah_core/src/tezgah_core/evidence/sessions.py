"""The sessions that tezgah governs, and their turns."""

from __future__ import annotations

import time
from typing import ClassVar

from attrs import frozen

from tezgah_core.evidence.ledger import Ledger, storable

LIVE_SECONDS = 30 * 60
# Writing the time on every hook would cost each one a commit.
_SEEN_EVERY_SECONDS = 20


@frozen
class SessionRow:
    """`worktree` is where the session last worked under a root."""

    id: str
    host: str
    worktree: str
    turn: int
    started: float
    seen: float
    ended: float | None = None


@frozen
class TurnBegan:
    """The user prompted. The text is never stored."""

    KIND: ClassVar[str] = "turn"
    characters: int

    @property
    def summary(self) -> str:
        return f"prompt of {self.characters} characters"


def find_session(ledger: Ledger, session: str) -> SessionRow | None:
    row = ledger.connection.execute("SELECT * FROM sessions WHERE id = ?", (session,)).fetchone()
    return SessionRow(*row) if row else None


def recent_sessions(ledger: Ledger, since: float = 0) -> list[SessionRow]:
    """The most recently seen comes first."""
    rows = ledger.connection.execute("SELECT * FROM sessions WHERE seen >= ? ORDER BY seen DESC", (since,))
    return [SessionRow(*row) for row in rows]


def live_sessions(ledger: Ledger) -> list[SessionRow]:
    return [row for row in recent_sessions(ledger, time.time() - LIVE_SECONDS) if row.ended is None]


def touch_session(ledger: Ledger, known: SessionRow | None, session: str, host: str, worktree: str) -> None:
    now, worktree = time.time(), storable(worktree)
    if known and not known.ended and known.worktree == worktree and now - known.seen < _SEEN_EVERY_SECONDS:
        return
    ledger.connection.execute(
        "INSERT INTO sessions VALUES (?, ?, ?, 0, ?, ?, NULL) ON CONFLICT (id)"
        " DO UPDATE SET worktree = excluded.worktree, seen = excluded.seen, ended = NULL",
        (session, host, worktree, now, now),
    )


def set_turn(ledger: Ledger, session: str, turn: int) -> None:
    ledger.connection.execute("UPDATE sessions SET turn = ? WHERE id = ?", (turn, session))


def end_session(ledger: Ledger, session: str) -> None:
    ledger.connection.execute("UPDATE sessions SET ended = ? WHERE id = ?", (time.time(), session))
