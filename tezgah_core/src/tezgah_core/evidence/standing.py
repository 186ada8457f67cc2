"""Where a worktree stands: which checks speak for the tree as it is now. Nothing here starts a process."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property

from attrs import frozen

from tezgah_core.evidence.calls import Cause, Changed
from tezgah_core.evidence.checkpoints.api import Checkpoint, digest_of
from tezgah_core.evidence.checks.history import is_preexisting, standing_failures
from tezgah_core.evidence.checks.model import CheckRun, Kind, Result
from tezgah_core.evidence.ledger import Entry
from tezgah_core.evidence.visit import Visit

CHECKS_READ = 300
_CHECKS_DRAWN = 12
_CHANGES_READ = 8


class State(StrEnum):
    PASSED = "passed"
    STALE = "stale"
    FAILING = "failing"
    UNCHECKED = "unchecked"


@frozen
class TreeState:
    """`count` is the number of tests that passed, or failed, where the output gave one."""

    state: State
    count: int | None = None


class Freshness:
    """Tells whether a check ran on the tree of one checkpoint."""

    def __init__(self, visit: Visit, checkpoint: Checkpoint | None) -> None:
        self._visit = visit
        self._checkpoint = checkpoint

    def of(self, run: CheckRun) -> bool | None:
        """None where either tree is unknown."""
        now = self._checkpoint
        if now is None or run.digest is None or run.checkpoint is None:
            return None
        if run.digest == now.digest or run.digest in self._before_hooks:
            return True
        if not run.check.paths:
            return False
        then, current = (digest_of(self._visit.scope, at, run.check.paths) for at in (run.checkpoint, now.id))
        return None if then is None else then == current

    @cached_property
    def _before_hooks(self) -> set[str | None]:
        """The trees that only commit hooks have changed into this one."""
        same = {self._checkpoint.digest if self._checkpoint else None}
        for entry in self._visit.ledger.find(
            Changed, worktree=self._visit.origin.worktree, limit=_CHANGES_READ
        ):
            if entry.record.cause is Cause.HOOK and entry.record.after in same:
                same.add(entry.record.before)
        return same


def in_order(entries: Sequence[Entry[CheckRun]]) -> list[Entry[CheckRun]]:
    """Oldest first, with a background check at the place where it began."""
    return sorted(entries, key=lambda entry: (entry.record.began or entry.id, entry.id))


def failures_on_tree(visit: Visit, checkpoint: Checkpoint | None) -> list[CheckRun]:
    """The session's failures on this very tree that still stand, but for those that were there before it."""
    entries = in_order(visit.ledger.find(CheckRun, session=visit.origin.session, limit=CHECKS_READ))
    runs = [entry.record for entry in entries if entry.origin.worktree == visit.origin.worktree]
    freshness = Freshness(visit, checkpoint)
    return [run for run in standing_failures(runs) if freshness.of(run) and not is_preexisting(run, runs)]


def tree_state(visit: Visit, checkpoint: Checkpoint | None) -> TreeState:
    """From the latest checks of every session in the worktree."""
    entries = visit.ledger.find(CheckRun, worktree=visit.origin.worktree, limit=_CHECKS_DRAWN)
    runs = [entry.record for entry in in_order(entries) if not entry.record.elsewhere]
    freshness = Freshness(visit, checkpoint)
    if failures := [run for run in standing_failures(runs) if freshness.of(run)]:
        counts = failures[-1].counts
        return TreeState(State.FAILING, (counts.failed or None) if counts else None)
    if passes := [run for run in runs if run.result is Result.PASS and freshness.of(run)]:
        best = max(reversed(passes), key=lambda run: (run.check.kind is Kind.TEST, run.check.whole))
        return TreeState(State.PASSED, best.counts.passed if best.counts else None)
    ran = any(run.result in (Result.PASS, Result.FAIL) and freshness.of(run) is False for run in runs)
    return TreeState(State.STALE if ran else State.UNCHECKED)
