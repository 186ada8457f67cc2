"""A harness that answers from a script and keeps what it was asked, for testing a host on its own."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TypeVar

from attrs import define, field

from tezgah_core.runtime.plugins import Host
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
from tezgah_core.sdk.native import Environment, Payload, Spec
from tezgah_core.sdk.status import Redraw, StatusLine
from tezgah_core.sdk.verdicts import Context, StopVerdict, Verdict
from tezgah_core.testing.player import Send

T = TypeVar("T")


@define
class SpyHarness:
    context: Context = field(factory=Context)
    verdict: Verdict = field(factory=Verdict)
    stop_verdict: StopVerdict = field(factory=StopVerdict)
    line: StatusLine = field(factory=StatusLine)
    events: list[object] = field(factory=list)
    _memory: dict[tuple[str, str], str | None] = field(factory=dict)

    def seen(self, kind: type[T]) -> list[T]:
        return [event for event in self.events if isinstance(event, kind)]

    def sender(self, host: Host, cwd: Path, env: Environment) -> Send:
        """Unlike the real dispatch, it lets the host's exceptions through."""

        def send(spec: Spec, payload: bytes) -> str:
            reply = getattr(host.hook, spec)(payload=Payload(json.loads(payload), cwd, env), harness=self)
            return reply.text if reply else ""

        return send

    def arm(self, event: SessionStart | Prompt) -> Context:
        self.events.append(event)
        return self.context

    def gate(self, call: ToolCall) -> Verdict:
        self.events.append(call)
        return self.verdict

    def record(self, event: ToolResult | JobEnd | SessionEnd) -> Context:
        self.events.append(event)
        return Context()

    def stop(self, event: TurnEnd) -> StopVerdict:
        self.events.append(event)
        return self.stop_verdict

    def render(self, event: Redraw) -> StatusLine:
        self.events.append(event)
        return self.line

    def run_previous_status(self) -> str:
        return ""

    def remember(self, session: Session, key: str, value: str | None) -> None:
        self._memory[session.id, key] = value

    def recall(self, session: Session, key: str) -> str | None:
        return self._memory.get((session.id, key))
