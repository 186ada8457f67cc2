"""Reads the facts of a turn from the ledger, the tree and git."""

from __future__ import annotations

from attrs import evolve

from tezgah_core.evidence.calls import CallEnded, Cause, Changed
from tezgah_core.evidence.checkpoints.api import Checkpoint, take
from tezgah_core.evidence.checks.model import CheckRun, Kind
from tezgah_core.evidence.jobs import running_jobs
from tezgah_core.evidence.ledger import Entry
from tezgah_core.evidence.recorder import WAIT_SECONDS
from tezgah_core.evidence.standing import CHECKS_READ, Freshness, in_order
from tezgah_core.evidence.visit import Visit
from tezgah_core.stop.claims import Admission, Statements, Topic
from tezgah_core.stop.facts import Facts, Seen
from tezgah_core.stop.settling import project_command

_CHANGES_READ = 500
_OTHERS_READ = 20
_CI_QUERIES = ("gh pr checks", "gh pr view", "gh pr status", "gh run ", "glab ci ")


def gather(visit: Visit, said: Statements) -> Facts:
    """Only what `said` and the turn's edits call for is looked up."""
    origin = visit.origin
    changes = visit.ledger.find(Changed, session=origin.session, after=origin.turn, limit=_CHANGES_READ)
    changes = [entry for entry in reversed(changes) if entry.origin.worktree == origin.worktree]
    edits = [entry.record for entry in changes if entry.record.cause is Cause.EDIT and entry.record.code]
    if not (edits or said.claims):
        return Facts()
    now = take(visit, wait=WAIT_SECONDS)
    undone = now and edits and edits[0].before == now.digest
    changed = () if undone else tuple(dict.fromkeys(name for edit in edits for name in edit.code))
    checks = _checks(visit, now)
    running = tuple(step.check for job in running_jobs(visit) for step in job.record.steps if step.check)
    has_runner = (
        any(seen.run.check.kind is not Kind.RUN for seen in checks)
        or project_command(visit, changed) is not None
    )
    facts = Facts(checks, changed, running, has_runner=has_runner, asked_ci=not changed and _asked_ci(visit))
    if {Topic.COMMITTED, Topic.PUSHED}.isdisjoint(claim.topic for claim in said.claims):
        return facts
    from tezgah_core.stop.repository import git_facts

    committed, pushed = git_facts(visit, changes, partly=Admission.UNCOMMITTED in said.admissions)
    return evolve(facts, committed=committed, pushed=pushed)


def _asked_ci(visit: Visit) -> bool:
    calls = visit.ledger.find(
        CallEnded, session=visit.origin.session, after=visit.origin.turn, limit=_OTHERS_READ
    )
    return any(query in call.record.summary for call in calls for query in _CI_QUERIES)


def _checks(visit: Visit, now: Checkpoint | None) -> tuple[Seen, ...]:
    """The session's own, and those of other sessions that ran on this very tree."""
    origin, freshness = visit.origin, Freshness(visit, now)
    own = visit.ledger.find(CheckRun, session=origin.session, limit=CHECKS_READ)
    recent = visit.ledger.find(CheckRun, worktree=origin.worktree, limit=_OTHERS_READ)
    others = [
        entry for entry in recent if entry.origin.session != origin.session and freshness.of(entry.record)
    ]
    changes = visit.ledger.find(Changed, worktree=origin.worktree, limit=_OTHERS_READ)
    last_change = next((entry.id for entry in changes if entry.record.code), 0)

    def is_fresh(entry: Entry[CheckRun]) -> bool:
        # Where a tree is unknown, the order of the calls is all there is to go by.
        known = freshness.of(entry.record)
        return (entry.record.began or entry.id) > last_change if known is None else known

    here = [entry for entry in own if entry.origin.worktree == origin.worktree]
    # A check in another folder says nothing of code that was changed in this one.
    kept = [entry for entry in here if not (entry.record.elsewhere and last_change > origin.turn)]
    return tuple(Seen(entry.record, is_fresh(entry)) for entry in in_order([*kept, *others]))
