"""What a session is told about the repository's task and plans."""

from __future__ import annotations

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.extensions import Band
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off
from tezgah_core.settings.text import printable
from tezgah_core.workspace.plans import OPEN, Plan, open_plans, read_shelf
from tezgah_core.workspace.store import distrust
from tezgah_core.workspace.task import active_task

PLANS_NAMED = 3


def task_band(scope: Scope) -> Band:
    task = active_task(scope)
    if task is None:
        return Band("task")
    return Band("task", excerpt(task.terms, 600), 90, notice=task.terms if task.problem else "")


def plans_band(scope: Scope) -> Band:
    """The active plan comes first, and blocked ones last."""
    problem = distrust(scope) or " ".join(plan.problem for plan in read_shelf(scope, OPEN).broken)
    plans = [] if is_off(scope, "plan-gate") else open_plans(scope)
    plans.sort(key=lambda plan: (plan.phase is None, plan.status == "blocked"))
    lines = [_line(plan) for plan in plans[:PLANS_NAMED]]
    if len(plans) > PLANS_NAMED:
        lines.append(f"- {len(plans) - PLANS_NAMED} more: `tezgah plan list`")
    text = "\n".join(("Open plans (.tezgah/plans/open):", *lines)) if lines else ""
    return Band("plans", text, 50, notice=problem)


def _line(plan: Plan) -> str:
    blocked = " (blocked)" if plan.status == "blocked" else ""
    step = f" Next: {excerpt(plan.next_step, 160)}" if plan.next_step else ""
    return printable(f"- {plan.id} {excerpt(plan.title, 80)}{blocked}.{step}")
