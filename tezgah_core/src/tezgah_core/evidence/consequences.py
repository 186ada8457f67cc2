"""What follows from a call that may have written: its change, its checks, its commits and pushes."""

from __future__ import annotations

from attrs import frozen

from tezgah_core.evidence.calls import CallBegan, Cause, Changed, GitStep, describe
from tezgah_core.evidence.changes import (
    cause_of,
    declared_change,
    git_verb,
    may_write,
    observed_change,
    writes_after,
)
from tezgah_core.evidence.checkpoints.api import Checkpoint
from tezgah_core.evidence.checks import Check, CheckRun, Kind, recognise
from tezgah_core.evidence.checks.results import Step, judge_steps
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.evidence.jobs import JobBegan, bound, job_tag
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import Reading, Run, Status
from tezgah_core.sdk.events import Ending, Outcome, ToolResult

_PROGRAMS_READ = 200
_COMMITS = ("commit", "merge", "revert", "cherry-pick", "am")


@frozen
class Consequences:
    change: Changed | None
    checks: tuple[CheckRun, ...] = ()
    git: tuple[GitStep, ...] = ()
    job: JobBegan | None = None
    job_name: str = ""

    @property
    def changed_code(self) -> bool:
        return bool(self.change and self.change.code)

    def enter(self, visit: Visit) -> None:
        if change := self.change:
            visit.add(change)
            if change.code and change.cause is Cause.EDIT and visit.recall(_origin_key(visit)) is None:
                visit.remember(_origin_key(visit), change.before or "unknown")
        for check in self.checks:
            visit.add(check)
        for step in self.git:
            visit.add(step)
        if self.job:
            visit.add(self.job, tag=job_tag(visit, self.job_name))


def consequences(
    visit: Visit, result: ToolResult, reading: Reading, began: CallBegan | None, after: Checkpoint | None
) -> Consequences:
    runs = reading.runs[-_PROGRAMS_READ:]
    checks = [recognise(visit, run) for run in runs]
    proper = [run for run, check in zip(runs, checks, strict=True) if check and check.kind is not Kind.RUN]
    before = (
        Checkpoint(began.checkpoint, began.digest) if began and began.checkpoint and began.digest else None
    )
    if before and after:
        cause = cause_of(reading, [run for run in runs if run not in proper])
        change = observed_change(visit, cause, before, after)
    elif result.outcome.ending is Ending.FAILED and not runs:
        change = None
    else:
        change = declared_change(visit.root, reading, after.digest if after else None)
    running = result.outcome.ending is Ending.RUNNING
    if not (running or any(checks)):
        return Consequences(change, git=git_steps(runs, result.outcome))

    tree = before if running and before and not _prepares_tree(reading, runs, checks) else after
    job = _planned(visit, result, reading, runs, checks, change, tree)
    if running:
        return Consequences(change, job=job, job_name=result.job or result.call.id)
    judged = judge_steps(load_tables(visit.extensions), job.steps, result.outcome)
    rewrote = _unnamed_change(visit, reading, change)
    kept = [
        bound(run, job, place)
        for place, run in judged.items()
        if not (rewrote and run.check.kind is Kind.RUN)
    ]
    return Consequences(change, tuple(kept), git_steps(runs, result.outcome))


def git_steps(runs: list[Run], outcome: Outcome) -> tuple[GitStep, ...]:
    steps = []
    for run in runs:
        verb = git_verb(run)
        if (verb == "push" or verb in _COMMITS) and "--dry-run" not in run.arguments:
            proven = run.status is Status.OWN and outcome.ending is Ending.OK
            failed = run is runs[-1] and outcome.ending is Ending.FAILED
            steps.append(
                GitStep("push" if verb == "push" else "commit", proven if proven or failed else None)
            )
    return tuple(steps)


def _planned(
    visit: Visit,
    result: ToolResult,
    reading: Reading,
    runs: list[Run],
    checks: list[Check | None],
    change: Changed | None,
    tree: Checkpoint | None,
) -> JobBegan:
    """All that is needed to judge the call's checks once its outcome is known."""
    checking = [run for run, check in zip(runs, checks, strict=True) if check]
    harmless = [run for run in checking if not _fixes(run)]
    # In the background, a later write has not happened yet; the digest will show it when it does.
    after_each = {
        id(effect): reading.effects[at + 1 :]
        for at, effect in enumerate(reading.effects)
        if effect in checking
    }
    spoiled = tuple(
        place
        for place, run in enumerate(runs)
        if checks[place] and writes_after(after_each[id(run)], harmless, change, visit.root)
    )
    origin = visit.recall(_origin_key(visit))
    edited = bool(change and change.code and change.cause is Cause.EDIT)
    baseline = not edited if origin is None else tree is not None and tree.digest == origin
    steps = tuple(map(Step.of, runs, checks)) if checking else ()
    return JobBegan(
        describe(result.call),
        steps,
        spoiled,
        tree.id if tree else None,
        tree.digest if tree else None,
        baseline,
    )


def _fixes(run: Run) -> bool:
    return any(
        word.removeprefix("--") in ("fix", "write", "autocorrect") or word.endswith(":fix")
        for word in run.arguments
    )


def _prepares_tree(reading: Reading, runs: list[Run], checks: list[Check | None]) -> bool:
    """Whether the call writes before its first check."""
    first = next((run for run, check in zip(runs, checks, strict=True) if check), None)
    earlier = reading.effects[: reading.effects.index(first)] if first else ()
    return any(may_write(effect) if isinstance(effect, Run) else True for effect in earlier)


def _unnamed_change(visit: Visit, reading: Reading, change: Changed | None) -> bool:
    """Whether code changed that the call does not name, so that a script in it did that."""
    declared = declared_change(visit.root, reading)
    named = (*declared.code, *declared.prose) if declared else ()
    return bool(change and set(change.code).difference(named))


def _origin_key(visit: Visit) -> str:
    return f"code before the first edit:{visit.origin.worktree}"
