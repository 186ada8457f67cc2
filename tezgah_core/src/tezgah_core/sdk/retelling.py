"""Turns a log of messages into moments: it pairs calls with their results, and finds each turn's reply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import define, field

from tezgah_core.sdk.actions import Action
from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Prompt, Session, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.transcripts import Moment


@define
class Retelling:
    """Keep `time` current. A subagent's brief is no prompt and its report no reply, so both are left out."""

    session: Session
    time: float = 0.0
    calls: dict[str, ToolCall] = field(factory=dict)
    """Those that have no result yet, by id."""
    _reply: Moment | None = None

    def called(self, call_id: str, tool: str, actions: tuple[Action, ...]) -> None:
        self.calls[call_id] = ToolCall(self.session, call_id, tool, actions)
        self._reply = None

    def said(self, text: str) -> None:
        """It is the turn's reply unless a call or other text follows. Empty text means that there is none."""
        spoken = text and not self.session.agent
        self._reply = Moment(self.time, TurnEnd(self.session, text)) if spoken else None

    def happened(self, events: Iterable[ToolResult | JobEnd]) -> Iterator[Moment]:
        return (Moment(self.time, event) for event in events)

    def prompted(self, text: str) -> Iterator[Moment]:
        yield from self.end_turn()
        if not self.session.agent:
            yield Moment(self.time, Prompt(self.session, text))

    def end_turn(self) -> Iterator[Moment]:
        time = self._reply.time if self._reply else self.time
        for call in self.calls.values():
            yield Moment(time, ToolResult(call, Outcome(Ending.UNKNOWN)))
        if self._reply:
            yield self._reply
        self.calls, self._reply = {}, None
