"""Opens the `Visit` for a session or a command, and decides whether tezgah acts there at all."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.evidence.ledger import Ledger, Origin, storable
from tezgah_core.evidence.sessions import SessionRow, find_session, recent_sessions
from tezgah_core.evidence.visit import Extensions, Visit
from tezgah_core.sdk.events import Session
from tezgah_core.settings.scope import Scope


def home_scope(scope: Scope, known: SessionRow | None) -> Scope:
    """A session that steps out of git, as with `cd /tmp`, is still judged by the tree that it left."""
    if known is None or scope.worktree or known.worktree == str(scope.root):
        return scope
    if scope.governed and not scope.cwd.is_relative_to(known.worktree):
        return scope
    return Scope(Path(known.worktree), scope.env)


def origin_of(scope: Scope, host: str, session: Session, known: SessionRow | None) -> Origin:
    agent = session.agent and storable(session.agent)
    return Origin(str(scope.root), host, storable(session.id), agent, known.turn if known else 0)


def command_visit(scope: Scope, extensions: Extensions, *, dry: bool = False) -> Visit:
    """For a command. It joins the session named in `TEZGAH_SESSION`, else the worktree's latest one."""
    ledger = (Ledger.existing(scope.places) or Ledger.in_memory()) if dry else Ledger.open(scope.places)
    root = str(scope.root)
    if named := scope.env.get("TEZGAH_SESSION"):
        known = find_session(ledger, named)
    else:
        known = next((row for row in recent_sessions(ledger) if row.worktree == storable(root)), None)
    origin = Origin(root, known.host, known.id, None, known.turn) if known else Origin(root)
    return Visit(scope, ledger, origin, extensions, dry=dry)
