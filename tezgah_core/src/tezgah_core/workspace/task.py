"""The active task of a worktree, and what it lets an agent write."""

from __future__ import annotations

import os
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.evidence.visit import digest
from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off
from tezgah_core.settings.text import printable
from tezgah_core.workspace import globs
from tezgah_core.workspace.plans import DONE, OPEN, Phase, Plan, Shelf, plan_id, read_shelf, shelf_in
from tezgah_core.workspace.store import NAME, distrust, find_workspace, location, shipped

_read = until_changed(read_text)


@frozen
class Task:
    """One whose record cannot be read has a `problem`, and allows as little as discovery does.

    One from a workspace that is not `trusted` restricts all the same, but its words never reach a model.
    """

    id: str
    path: Path
    phase: Phase = Phase.DISCOVERY
    title: str = ""
    allowed_paths: tuple[str, ...] = ()
    problem: str = ""
    trusted: bool = True

    def allows(self, relative: str) -> bool:
        return self.phase is not Phase.DISCOVERY and globs.allows(self.allowed_paths, relative)

    @property
    def terms(self) -> str:
        """One sentence for the agent."""
        if self.problem:
            return printable(f"Task {self.id} cannot be read, so nothing may be written: {self.problem}")
        if self.phase is Phase.DISCOVERY:
            return f"Task {self.id} is in discovery: read and report, write nothing."
        where = ", ".join(self.allowed_paths)
        if where and not self.trusted:
            where = "its plan's allowed_paths"
        reach = f"write only in {where}" if where else "any path may be written"
        return printable(f"Task {self.id} is in {self.phase}: {reach}.")


def active_task(scope: Scope) -> Task | None:
    """The task that holds here. None with `task-off`."""
    task = recorded_task(scope)
    return None if task is None or is_off(scope, "task") else task


def recorded_task(scope: Scope) -> Task | None:
    """The plan that `task start` pinned, else the first phased one of this worktree, else its branch's."""
    folder, pinned = location(scope), _read(pin_file(scope))
    if not (pinned or os.path.isdir(folder / OPEN)):
        return None
    trusted = find_workspace(scope) is not None
    # A plan that came with a clone is nobody's task here.
    shelf = shelf_in(folder, OPEN) if trusted or not shipped(scope, NAME) else Shelf()
    task = (_lost(scope, shelf, pinned) if pinned else None) or _phased(scope, shelf, pinned)
    if trusted or task is None:
        return task
    number = task.id if task.id.isdecimal() else "?"
    return evolve(task, id=number, problem=task.problem and (distrust(scope) or task.problem), trusted=False)


def _phased(scope: Scope, shelf: Shelf, pinned: str | None) -> Task | None:
    phased = [plan for plan in shelf.plans if plan.phase and not plan.closed]
    own = [plan for plan in phased if plan.worktree == worktree_name(scope)]
    own.sort(key=lambda plan: (plan.path.name != pinned, not _on_its_branch(scope, plan)))
    for plan in own or [plan for plan in phased if _on_its_branch(scope, plan)]:
        return Task(plan.id, plan.path, plan.phase or Phase.DISCOVERY, plan.title, plan.allowed_paths)
    return next((Task(it.id, it.path, problem=it.problem) for it in shelf.broken if it.phased), None)


def pin_file(scope: Scope) -> Path:
    """Holds the active plan's file name, so that losing or mangling that file cannot end the task."""
    return scope.places.state / "tasks" / digest(str(scope.root))


def worktree_name(scope: Scope) -> str:
    tree = scope.worktree
    return tree.git_dir.name if tree and tree.git_dir != tree.common_dir else ""


def _lost(scope: Scope, shelf: Shelf, pinned: str) -> Task | None:
    number, path = plan_id(pinned), location(scope) / OPEN / pinned
    for plan in shelf.broken:
        if plan.id == number:
            return Task(number, plan.path, problem=plan.problem)
    if any(plan.id == number for plan in shelf.plans):
        return None
    if any(plan.id == number for plan in read_shelf(scope, DONE).plans):
        return None
    return Task(number, path, problem=distrust(scope) or f"{path} is gone.")


def _on_its_branch(scope: Scope, plan: Plan) -> bool:
    head = _read(scope.worktree.git_dir / "HEAD") if scope.worktree else None
    return (head or "").startswith(f"ref: refs/heads/plan/{plan.id}-")
