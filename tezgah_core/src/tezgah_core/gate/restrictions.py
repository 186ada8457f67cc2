"""Matches a call against the team's protected globs and forbidden command prefixes."""

from __future__ import annotations

import glob
import itertools
import os
from functools import lru_cache
from pathlib import Path

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.globs import last_match
from tezgah_core.gate.paths import walk, within
from tezgah_core.gate.patterns import begins_with
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.effects import Run
from tezgah_core.sdk.events import Session, ToolCall
from tezgah_core.settings.team import Restriction
from tezgah_core.shell.options import parse
from tezgah_core.shell.reader import read_call


def protected_path(case: GateCase) -> tuple[str, Restriction] | None:
    globs = [rule.text for rule in case.team.protected]
    for change in case.changes if globs else ():
        if not within(change.path, case.root):
            continue
        for path in itertools.chain([change.path], walk(change.path) if change.removes else ()):
            name = "/".join(path.parts[len(case.root.parts) :])
            if (index := last_match(globs, name + "/" * path.is_dir())) is not None:
                return name, case.team.protected[index]
    return None


def forbidden_run(case: GateCase) -> tuple[str, Restriction] | None:
    for run in case.runs:
        for rule in case.team.forbidden:
            if _starts_with(run, rule.text):
                return run.program, rule
    return None


@lru_cache(maxsize=1024)
def _as_run(prefix: str) -> Run | None:
    """A prefix is read like a call, so that the same wrappers come off both."""
    call = ToolCall(Session("", Path(os.sep)), "", "", (RunShell(prefix),))
    return next(reversed(read_call(call, {"HOME": os.sep}).runs), None)


def _starts_with(run: Run, prefix: str) -> bool:
    if prefix in run.wrappers or prefix in (wrapper.partition(" ")[0] for wrapper in run.wrappers):
        return True
    wanted = _as_run(prefix.removesuffix("*").removesuffix(":"))
    if wanted is None or wanted.program != run.program:
        return False
    if "sudo" in wanted.wrappers and "sudo" not in run.wrappers:
        return False
    if run.arguments[: len(wanted.arguments)] == wanted.arguments:
        return True
    words = [glob.escape(word) for word in wanted.arguments if not word.startswith("-")]
    given, flags = parse(run), parse(wanted).flags
    return begins_with(run.arguments, words) and all(flag in given.flags for flag in flags)
