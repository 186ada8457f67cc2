"""Keeps the agent from loosening tezgah."""

from __future__ import annotations

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.gate.control.runs import loosening_runs
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    found = next(loosening_runs(case), None)
    if not (found or case.reading.read_only):
        from tezgah_core.gate.control.files import loosening_changes

        found = next(loosening_changes(case), None)
    if found is None:
        return None
    return deny(
        f"{found}. Leave that to the user: if a rule is in your way, tell them what you need and why."
    )


RULE = Rule("control", "changing tezgah's switches, state, wiring or code", check, grantable=False)
