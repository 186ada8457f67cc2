"""Judges a call against the active task. Starting, widening and ending one are the user's."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.gate.changes import Change
from tezgah_core.gate.paths import is_scratch, real, shown, within
from tezgah_core.sdk.effects import UNKNOWN
from tezgah_core.sdk.verdicts import Verdict
from tezgah_core.workspace import globs
from tezgah_core.workspace.plans import OPEN, Phase, plan_id, sets_phase
from tezgah_core.workspace.store import location, open_workspace
from tezgah_core.workspace.task import Task, active_task

_THE_USERS = (
    "starting, widening or ending a task is the user's decision. Say what you need and why, then wait."
)


def judge(case: GateCase, commands: Sequence[Sequence[str]]) -> Verdict | None:
    """`commands` are the arguments of each tezgah command in the call."""
    task, workspace = active_task(case.scope), real(location(case.scope))
    if any(_is_the_users(words, task) for words in commands):
        return deny(_THE_USERS)
    for change in case.changes:
        inside = within(change.path, workspace)
        if inside and change.write and change.path.parent == workspace / OPEN and _starts_a_task(change):
            return deny(_THE_USERS)
        if task and _touches_record(change, task, workspace):
            return deny(
                f"the record of task {task.id} is not edited directly. "
                f"Note your progress with `tezgah plan update {task.id} --state TEXT --next TEXT`."
            )
        if task and not inside and not _allows(case, task, change):
            return deny(
                f"{shown(change.path, case.scope)} may not be changed, by any route. {task.terms} "
                "If the work needs it, tell the user what change and why."
            )
        # A workspace that the agent made by writing a note into it would later count as a stranger's.
        if inside and change.write and not (case.visit.dry or workspace.exists()):
            open_workspace(case.scope)
    return None


def _is_the_users(arguments: Sequence[str], task: Task | None) -> bool:
    if arguments[-1:] in (("--help",), ("-h",)) and "--" not in arguments:
        return False
    words = [word for word in arguments if not word.startswith("-")]
    match words:
        case ["task", "start", *_]:
            return True
        case ["task", "status", *_] | ["task"]:
            return False
        case ["task", "phase", phase] if task and "--any-path" not in arguments:
            return task.phase is Phase.DISCOVERY and phase.lower() != Phase.DISCOVERY
        case ["task", "allow", *patterns] if task:
            return UNKNOWN in "".join(patterns) or not globs.narrows(task.allowed_paths, patterns)
        case ["task", *_]:
            return task is not None
        case ["plan", "close", name, *_] if task:
            return UNKNOWN in name or plan_id(name) == task.id
    return False


def _starts_a_task(change: Change) -> bool:
    write = change.write
    return bool(write and sets_phase(write.text or "") and not sets_phase(write.replaces or ""))


def _touches_record(change: Change, task: Task, workspace: Path) -> bool:
    record = real(task.path)
    if change.removes and within(record, change.path):
        return True
    return change.path == record or within(change.path, workspace / ".git")


def _allows(case: GateCase, task: Task, change: Change) -> bool:
    path = change.path
    if not within(path, case.root):
        return UNKNOWN in str(path) or is_scratch(path, case.scope)
    relative = Path(*path.parts[len(case.root.parts) :]).as_posix()
    if UNKNOWN in relative:
        # It may turn out to be a temp file. If not, the checkpoints will show it.
        return task.phase is not Phase.DISCOVERY or relative.startswith(UNKNOWN)
    made_folder = change.write is not None and change.write.text is None and not path.exists()
    if made_folder and task.phase is not Phase.DISCOVERY and globs.leads_into(task.allowed_paths, relative):
        return True
    return task.allows(relative)
