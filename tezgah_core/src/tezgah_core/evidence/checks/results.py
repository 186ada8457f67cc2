"""How each check in one shell call came out, from the call's exit status and its output."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from tezgah_core.evidence.checks.model import Check, CheckRun, Kind, Result
from tezgah_core.evidence.checks.output import Shown, plain, read_output
from tezgah_core.evidence.checks.tables import Tables
from tezgah_core.sdk.effects import UNKNOWN, Run, Status
from tezgah_core.sdk.events import Ending, Outcome

_NOT_STARTED = (126, 127)
_KILLED = (124, 130, 137, 143)
_MAY_SKIP = "--if-present"
_PRINTERS = ("echo", "printf")
_SURE = (*_PRINTERS, "cd", "export", "set", "true", "pwd", "source", ".")


@frozen
class Step:
    """One program of a call, as much of it as its result depends on. `says` is what an `echo` prints."""

    check: Check | None
    status: Status = Status.OWN
    says: str = ""
    sure: bool = False

    @classmethod
    def of(cls, run: Run, check: Check | None) -> Step:
        words = [word for word in run.arguments if word not in ("-e", "-n")]
        says = " ".join(words)[:400].replace("\\n", "\n").strip() if run.program in _PRINTERS else ""
        return cls(check, run.status, says, run.program in _SURE)


def judge_steps(tables: Tables, steps: Sequence[Step], outcome: Outcome) -> dict[int, CheckRun]:
    """By each check's place among the steps."""
    printed = plain(outcome.output)
    echoed = {line for step in steps for line in step.says.splitlines()}
    text = "\n".join(line for line in printed.split("\n") if not line or line not in echoed)
    checks = {place: step.check for place, step in enumerate(steps) if step.check}
    shown = {place: _shown(tables, checks, place, text) for place in checks}
    absent = any(sign in text for table in tables.tables for sign in table.absent)
    judged = {}
    for place, check in checks.items():
        code = _exit_of(place, steps, shown, outcome, printed)
        result = _result(code, shown[place], absent=absent)
        if result is Result.PASS and _MAY_SKIP in check.command.split() and not text.strip():
            result = Result.EMPTY
        if outcome.ending in (Ending.UNKNOWN, Ending.RUNNING) and result is not Result.FAIL:
            result = Result.UNKNOWN
        judged[place] = CheckRun(
            _as_shown(check, shown[place]), result, shown[place].counts, shown[place].failing
        )
    return judged


def _shown(tables: Tables, checks: dict[int, Check], place: int, text: str) -> Shown:
    check = checks[place]
    others = [other for at, other in checks.items() if at != place]
    if check.ecosystem:
        own = [row for row in tables.summaries if row.ecosystem == check.ecosystem and check.proves(row.kind)]
        twins = [
            at
            for at, other in checks.items()
            if (other.ecosystem, other.kind) == (check.ecosystem, check.kind)
        ]
        return read_output(own, text, sum(at > place for at in twins))
    # A script may run anything, but what a neighbour in the call would print is the neighbour's.
    taken = {other.kind for other in others if other.kind is not check.kind}
    rows = [row for row in tables.summaries if row.kind not in taken]
    if check.kind in (Kind.TEST, Kind.RUN):
        # A linter's success in the same script says nothing of its tests.
        rows = [
            row if row.kind is Kind.TEST or row.shows != "pass" else evolve(row, shows="ran") for row in rows
        ]
    return read_output(rows, text, None)


def _as_shown(check: Check, shown: Shown) -> Check:
    """A script is what its output shows it to be."""
    if check.ecosystem or (check.kind is Kind.RUN and not shown.tested):
        return check
    kind = Kind.TEST if shown.tested else check.kind
    also = dict.fromkeys((check.kind, *check.also, *shown.kinds))
    others = tuple(other for other in also if other not in (kind, Kind.RUN))
    ecosystem = min(shown.ecosystems) if len(shown.ecosystems) == 1 else ""
    return evolve(check, kind=kind, also=others, ecosystem=ecosystem)


def _exit_of(
    place: int, steps: Sequence[Step], shown: dict[int, Shown], outcome: Outcome, printed: str
) -> int | None:
    """The step's own exit status, where the call shows it."""
    if steps[place].status is not Status.OWN:
        return _echoed_exit(steps[place], steps[place + 1 : place + 2], printed)
    if outcome.ending is not Ending.FAILED:
        return 0 if outcome.ending is Ending.OK else None
    chain = [at for at, step in enumerate(steps) if step.status is Status.OWN and not step.sure]
    failed = [at for at in chain if at in shown and shown[at].result in (Result.FAIL, Result.EMPTY)]
    cleared = [at for at in chain[:-1] if at in shown and shown[at].result is Result.PASS]
    suspects = failed[:1] or [at for at in chain if at > max(cleared, default=-1)]
    checks = [at for at in suspects if at in shown]
    if checks == [place] and place == suspects[-1]:
        return outcome.exit_code or 1
    return 0 if suspects and place < suspects[0] else None


def _echoed_exit(step: Step, following: Sequence[Step], printed: str) -> int | None:
    """Reads the status that `check; echo "exit: $?"` prints."""
    if step.status is not Status.LOST or not following or following[0].says.count(UNKNOWN) != 1:
        return None
    before, _, after = following[0].says.partition(UNKNOWN)
    if not re.fullmatch(
        r"\W{0,9}(?:[\w ]{0,20}(?:exit|status|code|rc)[\w ]{0,20}\W{0,9})?", before, re.IGNORECASE
    ):
        return None
    codes = set(re.findall(rf"^{re.escape(before)}(\d{{1,3}}){re.escape(after)}$", printed, re.MULTILINE))
    return int(codes.pop()) if len(codes) == 1 else None


def _result(code: int | None, shown: Shown, *, absent: bool) -> Result:
    if shown.result in (Result.FAIL, Result.EMPTY):
        return shown.result
    if code is None:
        return shown.result or Result.UNKNOWN
    if code in _KILLED:
        return Result.UNKNOWN
    if code and not shown.result and (absent or code in _NOT_STARTED):
        return Result.EMPTY
    return Result.FAIL if code else Result.PASS
