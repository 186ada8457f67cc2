"""Stops one session from overwriting, unseen, what another has just written."""

from __future__ import annotations

from tezgah_core.gate.authorship import note_reads, unseen_write
from tezgah_core.gate.case import GateCase, deny
from tezgah_core.gate.paths import real, shown
from tezgah_core.sdk.actions import ReadFile
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict

_VIEWERS = frozenset(("cat", "head", "tail", "nl", "less", "bat", "sed"))
_OPERANDS_READ = 8


def check(case: GateCase) -> Verdict | None:
    read = [
        case.call.session.cwd / action.path for action in case.call.actions if isinstance(action, ReadFile)
    ]
    # What a call both shows and writes, the agent has not seen when it chose the write.
    for run in case.runs if not case.writes else ():
        if run.program in _VIEWERS:
            read += [run.cwd / word for word in run.arguments[-_OPERANDS_READ:] if not word.startswith("-")]
    note_reads(case.visit, read)
    clashes = [
        f"{shown(path, case.scope)} (in {written.host})"
        for path in dict.fromkeys(real(write.path) for write in case.writes)
        if (written := unseen_write(case.visit, path)) and case.first_time(f"race {path} {written.mark}")
    ]
    if not clashes:
        return None
    return deny(
        f"another session changed {', '.join(clashes)} since you last saw it. "
        "Read it again, and keep that work in your change."
    )


RULE = Rule("race", "overwriting a file that another live session changed", check, answer="deny once")
