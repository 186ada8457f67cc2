"""Refuses what the team's `tezgah.toml` protects or forbids."""

from __future__ import annotations

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    team = case.team
    if not (team.protected or team.forbidden):
        return None
    from tezgah_core.gate.restrictions import forbidden_run, protected_path

    # The file may be a stranger's, so its own words are not repeated to the model.
    if found := protected_path(case):
        return deny(
            f"{found[0]} is protected by the team (tezgah.toml, line {found[1].line}, `protected`). "
            "Leave it as it is, and tell the user what change it would need."
        )
    if found := forbidden_run(case):
        return deny(
            f"this `{found[0]}` command is forbidden by the team (tezgah.toml, "
            f"line {found[1].line}, `forbidden`). "
            "Go on without it, and tell the user if the work needs it."
        )
    return None


RULE = Rule("policy", "what tezgah.toml protects or forbids", check, grantable=False)
