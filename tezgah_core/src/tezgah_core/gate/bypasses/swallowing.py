"""Finds a check whose failure is turned into success."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.paths import existing_text, is_scratch, real, shown
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.effects import Run, Status, Write
from tezgah_core.sdk.events import ToolCall
from tezgah_core.shell.reader import read_call

_RUNS_CHECKS = (
    r"(?:^|/)(?:\.github/workflows/[^/]++|\.gitlab-ci\.yml|\.circleci/config\.yml|package\.json|[Mm]akefile|"
    r"[Jj]ustfile|(?:\.husky|\.githooks|\.git/hooks)/[^/]++)$"
)
_HINT = r"\|\| *+(?:true|:|exit 0)|; *+exit 0"
# `- run: COMMAND`, `"test": "COMMAND",` or a bare line of a recipe.
_COMMAND = r'[\s@-]*+(?:"[\w:-]++": *+"(?P<quoted>.*)",?|(?:(?:run|script|command): ++)?(?P<bare>.*))'
_LINES_READ = 20


def swallowed_checks(case: GateCase) -> Iterator[str]:
    if program := _swallowed(case, case.runs):
        yield f"this hides a failure of `{program}`"
    for path, command in _stored_commands(case):
        call = ToolCall(case.call.session, "", "", (RunShell(command),))
        if program := _swallowed(case, read_call(call, case.env).runs):
            yield f"this makes {shown(real(path), case.scope)} hide a failure of `{program}`"


def _stored_commands(case: GateCase) -> Iterator[tuple[Path, str]]:
    for write in case.writes:
        yield from ((write.path, command) for command in _added_commands(case, write))
    for run in case.runs:
        for word in run.arguments[2:] if run.arguments[:2] == ("pkg", "set") else ():
            if word.startswith("scripts"):
                yield run.cwd / "package.json", word.partition("=")[2]


def _swallowed(case: GateCase, runs: Sequence[Run]) -> str | None:
    for run in runs:
        # After `check | grep`, `|| true` is for grep, which fails when it finds nothing.
        if run.status is Status.SWALLOWED and not any(
            other.fed_by is run and other.program in ("grep", "rg") for other in runs
        ):
            from tezgah_core.evidence.checks import Kind, recognise

            check = recognise(case.visit, run)
            if check and check.kind is not Kind.RUN:
                return run.program
    return None


def _added_commands(case: GateCase, write: Write) -> list[str]:
    if not (write.text and re.search(_RUNS_CHECKS, write.path.as_posix())) or is_scratch(
        real(write.path), case.scope
    ):
        return []
    before = existing_text(write.path)
    lines = (line.strip() for line in write.text.splitlines() if re.search(_HINT, line))
    added = [re.fullmatch(_COMMAND, line) for line in list(lines)[:_LINES_READ] if line not in before]
    return [found["quoted"] or found["bare"] for found in added if found]
