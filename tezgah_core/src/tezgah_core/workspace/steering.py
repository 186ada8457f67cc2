"""Starts, changes and ends a worktree's task."""

from __future__ import annotations

from collections.abc import Sequence

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.planning import checked_globs, update_plan
from tezgah_core.workspace.plans import OPEN, Phase, Plan, find_plan, open_plans, read_shelf
from tezgah_core.workspace.store import editing
from tezgah_core.workspace.task import Task, pin_file, recorded_task, worktree_name


def start_task(scope: Scope, name: str, phase: Phase, paths: Sequence[str], *, any_path: bool) -> None:
    """A worktree has one task, so any other loses its phase."""
    with editing(scope, create=False):
        plan = find_plan(scope, name)
        if plan.closed:
            raise TezgahError(f"plan {plan.id} is closed. `tezgah plan list` shows the open ones.")
        allowed = checked_globs(paths) or ([] if any_path else list(plan.allowed_paths))
        if phase is not Phase.DISCOVERY:
            _require_ready(scope, plan, scoped=bool(allowed) or any_path)
        _clear_phases(scope, but=plan.id)
        fields = {"phase": phase.value, "worktree": worktree_name(scope) or None, "allowed_paths": allowed}
        update_plan(scope, plan.id, fields)
        scope.places.private(pin_file(scope).parent.name)
        write_atomically(pin_file(scope), plan.path.name.encode(errors="replace"))


def set_phase(scope: Scope, phase: Phase, *, any_path: bool) -> None:
    task = _current(scope)
    unscoped = task.phase is not Phase.DISCOVERY and not task.allowed_paths
    start_task(scope, task.id, phase, (), any_path=any_path or unscoped)


def set_allowed(scope: Scope, paths: Sequence[str]) -> None:
    update_plan(scope, _current(scope).id, {"allowed_paths": checked_globs(paths)})


def stop_task(scope: Scope) -> Task | None:
    """Returns the task that it ended. One whose file is gone ends too; a broken file has to be mended."""
    if (task := recorded_task(scope)) is None:
        return None
    with editing(scope, create=False):
        if any(plan.id == task.id for plan in read_shelf(scope, OPEN).broken):
            raise TezgahError(f"{task.problem} Correct or remove that file, then stop the task again.")
        _clear_phases(scope, also=task.id)
        pin_file(scope).unlink(missing_ok=True)
    return task


def _current(scope: Scope) -> Task:
    task = recorded_task(scope)
    if task is None:
        raise TezgahError("no task is active. Start one with `tezgah task start PLAN`.")
    if task.problem:
        raise TezgahError(task.problem)
    return task


def _clear_phases(scope: Scope, *, but: str = "", also: str = "") -> None:
    for plan in open_plans(scope):
        if plan.phase and plan.id != but and (plan.worktree == worktree_name(scope) or plan.id == also):
            update_plan(scope, plan.id, {"phase": None, "worktree": None})


def _require_ready(scope: Scope, plan: Plan, *, scoped: bool) -> None:
    problems = [
        f"acceptance item {number} names no `command`, and is not marked unverifiable: {item.text}"
        for number, item in enumerate(plan.acceptance, 1)
        if not item.provable
    ]
    waiting = {other.id for other in open_plans(scope)}.intersection(plan.after)
    problems += [f"it comes after plan {other}, which is still open." for other in sorted(waiting)]
    if not scoped:
        problems.append("it has no allowed paths. Give globs with `--allow`, or pass `--any-path`.")
    if problems:
        raise TezgahError("\n- ".join((f"plan {plan.id} is not ready for writing:", *problems)))
