"""Refuses a third identical call after two failures, when nothing has changed since."""

from __future__ import annotations

from tezgah_core.evidence.calls import CallEnded
from tezgah_core.evidence.ledger import Entry
from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.events import Ending
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict

FAILURES = 2
_CALLS_READ = 200


def check(case: GateCase) -> Verdict | None:
    origin = case.visit.origin
    # A new prompt may bring news, such as "the server is up now".
    tries = case.visit.ledger.find(
        CallEnded, tag=case.attempt.names.signature, session=origin.session, after=origin.turn, limit=FAILURES
    )
    if len(tries) < FAILURES or any(entry.record.ending is not Ending.FAILED for entry in tries):
        return None
    waits = any(run.program == "sleep" for run in case.runs)
    if waits or not _nothing_changed(case, tries[-1]):
        return None
    return deny(
        "this exact call has failed twice, and nothing has changed since. "
        "Read its error, then change the code "
        "or the approach, or tell the user what is in the way."
    )


def _nothing_changed(case: GateCase, first: Entry[CallEnded]) -> bool:
    from tezgah_core.evidence.checkpoints.api import take

    visit = case.visit
    since = visit.ledger.find(CallEnded, session=visit.origin.session, after=first.id, limit=_CALLS_READ)
    worked = [entry.record for entry in since if entry.record.after is not None]
    # A call that succeeded and left the tree alone, such as an install, changed something outside it.
    if any(call.ending is Ending.OK and call.before == call.after for call in worked):
        return False
    if first.record.after is None:
        return not worked
    now = None if visit.dry else take(visit, wait=2.0)
    return now is not None and now.id == first.record.after


RULE = Rule("loop", "a third identical call after two failures, on an unchanged tree", check, "verify")
