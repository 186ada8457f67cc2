"""What a sequence of checks adds up to. Each function takes them oldest first."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from tezgah_core.evidence.checks.model import Check, CheckRun, Kind, Result


def standing_failures(runs: Sequence[CheckRun]) -> list[CheckRun]:
    """A failure stands until a check of its kind, at least as wide, passes. A repeat takes its place."""
    standing: list[CheckRun] = []
    for run in runs:
        if run.result is Result.PASS:
            standing = [failure for failure in standing if not _clears(run, failure)]
        elif run.result is Result.FAIL:
            standing = [failure for failure in standing if not covers(run.check, failure.check)]
            standing.append(run)
    return standing


def is_preexisting(failure: CheckRun, runs: Sequence[CheckRun]) -> bool:
    """Whether all that it shows was already seen before the session's first edit."""
    if failure.baseline:
        return True
    before = [
        run for run in runs if run.baseline and run.result is Result.FAIL and _alike(run.check, failure.check)
    ]
    if failure.failing and (known := {name for run in before for name in run.failing}):
        return known.issuperset(failure.failing) and _failed(failure) <= sum(map(_failed, before))
    return any(
        covers(run.check, failure.check)
        and bool(run.counts) == bool(failure.counts)
        and _failed(failure) <= _failed(run)
        for run in before
    )


def covers(wide: Check, narrow: Check) -> bool:
    """Whether `wide` checks all that `narrow` does."""
    if (wide.command, wide.folder) == (narrow.command, narrow.folder):
        return True
    if not _alike(wide, narrow):
        return False
    if wide.whole or narrow.kind is Kind.RUN:
        return True
    if not set(wide.filters) <= set(narrow.filters):
        return False
    inside = (any(_within(target, outer) for outer in wide.targets) for target in narrow.targets)
    return not wide.targets or (bool(narrow.targets) and all(inside))


def _clears(passed: CheckRun, failure: CheckRun) -> bool:
    # A script that reproduced a bug is often dropped for a test, and never run again.
    superseded = failure.check.kind is Kind.RUN and passed.check.kind is Kind.TEST
    return superseded or covers(passed.check, failure.check)


def _alike(one: Check, other: Check) -> bool:
    here, there = PurePosixPath(one.folder), PurePosixPath(other.folder)
    return (
        one.proves(other.kind)
        and (one.ecosystem == other.ecosystem or not (one.ecosystem and other.ecosystem))
        and (here.is_relative_to(there) or there.is_relative_to(here))
    )


def _within(target: str, outer: str) -> bool:
    outer = outer.removesuffix("/...")
    return target == outer or (target.startswith(outer) and target[len(outer)] in "/:.[")


def _failed(run: CheckRun) -> int:
    return run.counts.failed if run.counts else 0
