"""The marks that say that tezgah itself is not working in this session."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.evidence.calls import CallEnded
from tezgah_core.evidence.visit import Fault, Visit
from tezgah_core.sdk.status import Segment, Tone
from tezgah_core.status.drawing import ESSENTIAL

UNGATED_CALLS = 3


def faults(visit: Visit) -> Iterator[Segment]:
    session = visit.origin.session
    if session and _gate_is_dead(visit):
        yield _fault("gate")
    if not visit.durable or (session and visit.ledger.latest(Fault, session=session)):
        yield _fault("crash")


def _gate_is_dead(visit: Visit) -> bool:
    """Results keep arriving for calls that the gate never saw."""
    session = visit.origin.session
    newest = visit.ledger.latest(CallEnded, session=session)
    if newest is None or newest.record.began:
        return False
    results = visit.ledger.find(CallEnded, session=session, limit=UNGATED_CALLS)
    return len(results) == UNGATED_CALLS and not any(entry.record.began for entry in results)


def _fault(name: str) -> Segment:
    return Segment(name, f"{name}✗", Tone.BAD, priority=ESSENTIAL, group="faults")
