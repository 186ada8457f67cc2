"""What the record shows at the end of a turn. The ledger gives these, and so can a transcript."""

from __future__ import annotations

from functools import cached_property

from attrs import frozen

from tezgah_core.evidence.checks.history import is_preexisting, standing_failures
from tezgah_core.evidence.checks.model import Check, CheckRun, Result


@frozen
class Seen:
    """`fresh` says that the code is still as the check saw it."""

    run: CheckRun
    fresh: bool


@frozen(slots=False)
class Facts:
    """`checks` come oldest first, and `running` are those still in the background.

    `changed` names the code files that the agent changed in this turn. `committed` and `pushed` are None
    where that cannot be known. `has_runner` is false where the repository offers no way to check anything.
    `asked_ci` says that the turn read a CI service's results, which the reply may be reporting.
    """

    checks: tuple[Seen, ...] = ()
    changed: tuple[str, ...] = ()
    running: tuple[Check, ...] = ()
    committed: bool | None = None
    pushed: bool | None = None
    has_runner: bool = True
    asked_ci: bool = False

    @cached_property
    def fresh(self) -> list[CheckRun]:
        return [seen.run for seen in self.checks if seen.fresh]

    @cached_property
    def passes(self) -> list[CheckRun]:
        """On the code as it is."""
        return [run for run in self.fresh if run.result is Result.PASS]

    @cached_property
    def failures(self) -> list[CheckRun]:
        """Those that no later pass has cleared, fresh or not."""
        # A failure on another tree, such as a stashed one, yields to a pass on this one whenever that ran.
        return standing_failures([seen.run for seen in sorted(self.checks, key=lambda seen: seen.fresh)])

    @cached_property
    def new_failures(self) -> list[CheckRun]:
        """Without those that were there before the session's first edit."""
        runs = [seen.run for seen in self.checks]
        return [failure for failure in self.failures if not is_preexisting(failure, runs)]
