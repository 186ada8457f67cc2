"""Holds an agent to the active task's phase and paths."""

from __future__ import annotations

from tezgah_core.gate.case import GateCase
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict

_OURS = ("tezgah", "tezgah.exe", "tezgah_core.cli")


def check(case: GateCase) -> Verdict | None:
    commands = [run.arguments for run in case.runs if run.program in _OURS]
    if not (commands or case.changes):
        return None
    from tezgah_core.gate.task_limits import judge

    return judge(case, commands)


RULE = Rule("task", "a write in the discovery phase or outside allowed_paths", check, switch="task")
