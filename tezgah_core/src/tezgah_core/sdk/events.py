"""The neutral events that a host makes from its payloads."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.actions import Action


@frozen
class Session:
    """`id` is always the top-level session's; `agent` names the subagent that acts inside it."""

    id: str
    cwd: Path
    agent: str | None = None


class Start(StrEnum):
    NEW = "new"
    RESUMED = "resumed"
    COMPACTED = "compacted"


@frozen
class SessionStart:
    """A session begins, or a subagent does if `session.agent` is set."""

    session: Session
    start: Start = Start.NEW


@frozen
class Prompt:
    """Text in the user's role. The harness knows its own Stop reason when a host sends it back."""

    session: Session
    text: str


@frozen
class ToolCall:
    """`actions` is empty for a tool that is known to touch nothing, such as a to-do list."""

    session: Session
    id: str
    tool: str
    actions: tuple[Action, ...]
    can_ask: bool = True  # False where a host that can prompt has nobody to ask, as in its headless mode.


class Ending(StrEnum):
    OK = "ok"
    FAILED = "failed"
    RUNNING = "running"
    """It moved to the background; a `JobEnd` may follow."""
    UNKNOWN = "unknown"
    """Interrupted, timed out, or the host does not say. Never taken for a pass."""


@frozen
class Outcome:
    """Only what the host showed. Of a long output, keep the end: runners print their summary last."""

    ending: Ending
    exit_code: int | None = None
    output: str = ""

    @classmethod
    def exited(cls, code: int | None, output: str = "") -> Outcome:
        if code is None:
            return cls(Ending.UNKNOWN, None, output)
        return cls(Ending.FAILED if code else Ending.OK, code, output)


@frozen
class ToolResult:
    """`job` is the host's name for the work that goes on when the outcome is `RUNNING`."""

    call: ToolCall
    outcome: Outcome
    job: str | None = None


@frozen
class JobEnd:
    """Background work ended. `job` is the one that its `ToolResult` named."""

    session: Session
    job: str
    outcome: Outcome


@frozen
class TurnEnd:
    """The agent is about to hand the turn back.

    `reply` is None where the host did not show it. `continued` says that the host knows that a Stop hook
    already sent this turn back. `final` is False where the text may be mid-turn commentary. `can_block` is
    False where the turn ends whatever the answer, so that findings go to the user. `block_unspent` says that
    the text last sent back proved to be commentary, so that the turn still has its one block.
    """

    session: Session
    reply: str | None
    continued: bool = False
    final: bool = True
    can_block: bool = True
    block_unspent: bool = False


@frozen
class SessionEnd:
    session: Session
