"""A check as a command describes it, and as the ledger keeps it once it ran."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar

from attrs import frozen


class Kind(StrEnum):
    TEST = "test"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    RUN = "run"
    """The project's own program or script."""


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    EMPTY = "empty"
    """Nothing was checked: no test ran, or the runner did not start."""
    UNKNOWN = "unknown"


@frozen
class Check:
    """`also` holds the other kinds that its pass proves, as `cargo test` proves a build.

    `targets` and `filters` are what narrows it. `ecosystem` is empty for a script, which may run anything.
    `folder` is where it runs, from the worktree's top. With `paths` (globs), only those make it stale.
    `narrow` is the command that runs one test file, with `{file}`, `{folder}` or `{stem}` to fill in.
    `launch` is what stood before `command` and is needed to run it again, such as `uv run `.
    """

    kind: Kind
    command: str
    ecosystem: str = ""
    also: tuple[Kind, ...] = ()
    targets: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    folder: str = "."
    paths: tuple[str, ...] = ()
    narrow: str = ""
    launch: str = ""

    @property
    def whole(self) -> bool:
        return not (self.targets or self.filters)

    @property
    def scope(self) -> str:
        return "whole" if self.whole else "subset"

    def proves(self, kind: Kind) -> bool:
        return kind is self.kind or kind in self.also


@frozen
class Counts:
    """`parts` holds each summary's own number of passes, where a run printed several."""

    passed: int = 0
    failed: int = 0
    skipped: int = 0
    parts: tuple[int, ...] = ()

    def __str__(self) -> str:
        numbers = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped}
        return ", ".join(f"{number} {word}" for word, number in numbers.items() if number) or "0 tests"


@frozen
class CheckRun:
    """A check that ended. `checkpoint` and `digest` name the tree that it ran on, where that is known.

    `failing` holds digests of the failed tests' names. `baseline` says that the session had changed no code
    yet. `elsewhere` says that it ran outside this worktree. `began` is the entry at which a background
    check started, which is its place in the order of events.
    """

    KIND: ClassVar[str] = "check"
    check: Check
    result: Result
    counts: Counts | None = None
    failing: tuple[str, ...] = ()
    checkpoint: int | None = None
    digest: str | None = None
    baseline: bool = False
    elsewhere: bool = False
    began: int | None = None

    @property
    def summary(self) -> str:
        counts = f" ({self.counts})" if self.counts else ""
        return f"{self.check.kind} {self.result}{counts}: {self.check.command}"
