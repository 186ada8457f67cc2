"""What each conformance check is given."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from tezgah_core.runtime.plugins import Host, Plugins
from tezgah_core.testing.player import Player, in_process
from tezgah_core.testing.spy import SpyHarness
from tezgah_core.testing.stage import Stage

SESSION = "trial-session"


class NonconformanceError(AssertionError):
    """Says what the host did, and what it has to do."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise NonconformanceError(otherwise)


@frozen
class Trial:
    plugins: Plugins
    host: Host
    stage: Stage

    def against(self, spy: SpyHarness) -> Player:
        stage = self.stage
        send = spy.sender(self.host, stage.repository, stage.env)
        return Player(self.host.info, send, stage.repository, stage.scratch, SESSION)

    def against_the_core(self, cwd: Path | None = None) -> Player:
        cwd = cwd or self.stage.repository
        send = in_process(self.plugins, self.host.name, cwd, self.stage.env)
        return Player(self.host.info, send, cwd, self.stage.scratch, SESSION)
