"""Restates the contract in a long turn, whose opening reminder has scrolled far away."""

from __future__ import annotations

from tezgah_core.evidence.calls import CallBegan
from tezgah_core.gate.case import GateCase, note
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict

STEPS = 25


def check(case: GateCase) -> Verdict | None:
    if case.reading.read_only and not any(isinstance(action, RunShell) for action in case.call.actions):
        return None
    origin = case.visit.origin
    (steps,) = case.visit.ledger.connection.execute(
        "SELECT count(*) FROM entries INDEXED BY entries_by_session WHERE "
        "session = ? AND kind = ? AND id > ?",
        (origin.session, CallBegan.KIND, origin.turn),
    ).fetchone()
    if steps < STEPS or not case.first_time(f"drift {origin.turn} {steps // STEPS}"):
        return None
    return note(
        f"{steps} steps since the user's last prompt. "
        "Check this work against all that was asked, and only that. "
        "Fix causes, not checks. Claim only what a check on the final code shows, and say what is unverified."
    )


RULE = Rule("drift", f"every {STEPS} steps since the reminder", check, "reminder", answer="note")
