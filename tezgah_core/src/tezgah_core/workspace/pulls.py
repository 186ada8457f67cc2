"""Brings plans in line with their pull requests, as `gh` reports them."""

from __future__ import annotations

import json
import subprocess

from attrs import frozen

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.features import find_program
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.planning import close_plan, update_plan
from tezgah_core.workspace.plans import Plan


@frozen
class PullRequest:
    number: int
    state: str


@frozen
class Synced:
    id: str
    outcome: str
    failed: bool = False


def sync_plan(scope: Scope, plan: Plan, *, dry: bool) -> Synced:
    """A merged pull request closes its plan, unless that would end a task."""
    try:
        pull = _pull_request(scope, plan)
    except TezgahError as error:
        return Synced(plan.id, str(error), failed=True)
    if pull is None:
        return Synced(plan.id, "no pull request")
    outcome = f"pull request {pull.number} is {pull.state.lower()}"
    if not (dry or plan.pr):
        update_plan(scope, plan.id, {"pr": str(pull.number)})
    if pull.state == "CLOSED":
        return Synced(
            plan.id, f"{outcome} unmerged; if that is final, `tezgah plan close {plan.id} discarded`"
        )
    if pull.state != "MERGED":
        return Synced(plan.id, outcome)
    if plan.phase:
        return Synced(plan.id, f"{outcome}; it stays open until the user runs `tezgah task stop`")
    if not dry:
        close_plan(scope, plan.id, "done", merged=True)
    return Synced(plan.id, f"{outcome}; {'would be ' * dry}closed as done")


def _pull_request(scope: Scope, plan: Plan) -> PullRequest | None:
    if not (name := plan.pr.removeprefix("#") or plan.branch):
        return None
    command = [find_program(scope.env, "gh") or "gh", "pr", "view", "--json", "number,state", "--", name]
    try:
        done = subprocess.run(
            command,
            cwd=scope.root,
            env=dict(scope.env),
            input=b"",
            capture_output=True,
            timeout=60,
            check=False,
        )
        complaint = " ".join(done.stderr.decode(errors="replace").split())
        if not done.returncode:
            return structure(json.loads(done.stdout), PullRequest)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        complaint = str(error)
    if "no pull requests found" in complaint:
        return None
    raise TezgahError(f"gh failed: {excerpt(complaint, 200)}")
