"""What a host plugin may ask of the core. Outside the roots every answer is the empty one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from tezgah_core.sdk.events import (
        JobEnd,
        Prompt,
        Session,
        SessionEnd,
        SessionStart,
        ToolCall,
        ToolResult,
        TurnEnd,
    )
    from tezgah_core.sdk.status import Redraw, StatusLine
    from tezgah_core.sdk.verdicts import Context, StopVerdict, Verdict


class Harness(Protocol):
    """One payload is not always one verb, so any hook implementation may call any of these."""

    def arm(self, event: SessionStart | Prompt) -> Context:
        """The text to inject."""

    def gate(self, call: ToolCall) -> Verdict:
        """Whether the call may run."""

    def record(self, event: ToolResult | JobEnd | SessionEnd) -> Context:
        """Enters what happened in the ledger; may answer with a note for the model."""

    def stop(self, event: TurnEnd) -> StopVerdict:
        """Whether the turn may end. It blocks once in a turn at most."""

    def render(self, event: Redraw) -> StatusLine:
        """The status line; empty outside the roots or when the user turned it off."""

    def run_previous_status(self) -> str:
        """The output of the status command that tezgah's replaced, given this same payload."""

    def remember(self, session: Session, key: str, value: str | None) -> None:
        """Keeps a value for this session's later hooks, with secrets redacted. None forgets it."""

    def recall(self, session: Session, key: str) -> str | None:
        """What `remember` kept."""
