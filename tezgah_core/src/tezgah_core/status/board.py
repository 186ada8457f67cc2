"""Every live session on the machine: who is waiting, what is unproven, and what was last refused."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.evidence.ledger import Origin
from tezgah_core.evidence.refusals import Refusal, held_calls
from tezgah_core.evidence.sessions import SessionRow, live_sessions
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.status import Segment
from tezgah_core.settings.scope import Scope
from tezgah_core.status import elements
from tezgah_core.status.faults import faults
from tezgah_core.status.mode import Mode, current_mode


@frozen
class LiveSession:
    """`seen` is in seconds since the epoch. `held` lists the codes that `tezgah allow` takes."""

    id: str
    host: str
    worktree: str
    seen: float
    mode: Mode
    evidence: Segment
    faults: tuple[str, ...]
    held: tuple[str, ...]
    last_refusal: Refusal | None


def board(visit: Visit) -> list[LiveSession]:
    """Those that wait for someone come first."""
    rows = live_sessions(visit.ledger)
    scopes = {worktree: Scope(Path(worktree), visit.env) for worktree in {row.worktree for row in rows}}
    visits = {name: evolve(visit, scope=scope, origin=Origin(name)) for name, scope in scopes.items()}
    evidence = {name: elements.evidence(there) for name, there in visits.items()}
    found = [_describe(visits[row.worktree], row, evidence[row.worktree]) for row in rows]
    return sorted(found, key=lambda session: session.mode is Mode.MANAGED and not session.held)


def _describe(there: Visit, row: SessionRow, evidence: Segment) -> LiveSession:
    visit = evolve(there, origin=Origin(row.worktree, row.host, row.id))
    state = current_mode(visit)
    refused = visit.ledger.latest(Refusal, session=row.id)
    return LiveSession(
        row.id,
        row.host,
        row.worktree,
        row.seen,
        state.mode if state.session in ("", row.id) else Mode.MANAGED,
        evidence,
        tuple(fault.text for fault in faults(visit)),
        tuple(entry.record.code for entry in held_calls(visit.ledger, row.id)),
        refused.record if refused else None,
    )
