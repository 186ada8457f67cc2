"""omp's events as the extension forwards them: `{event, ctx}`. The field names are omp's."""

from __future__ import annotations

import re
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import field, frozen

from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Payload, read

SENT = frozenset(
    {
        *("session_start", "session_switch", "session_branch", "session_shutdown", "session_stop"),
        *("session_before_compact", "session.compacting", "session_compact", "auto_compaction_start"),
        *("input", "before_agent_start", "agent_start", "agent_end", "turn_start", "turn_end", "message_end"),
        *("tool_call", "tool_result", "tool_execution_start", "tool_execution_end", "user_bash"),
    }
)

_SESSION_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_(.+)")


@frozen
class Ctx:
    """`topSessionId` is sent for a subagent. `resumed` says that the session already has messages."""

    cwd: str
    sessionId: str
    hasUI: bool = False
    sessionFile: str | None = None
    topSessionId: str | None = None
    resumed: bool = False
    jobs: dict[str, str] | None = None
    """The status of each background job, by id."""

    @property
    def session(self) -> Session:
        top = top_session(self.sessionFile or "") or self.topSessionId
        if top and top != self.sessionId:
            return Session(top, Path(self.cwd), self.sessionId)
        return Session(self.sessionId, Path(self.cwd))


@frozen
class Prompted:
    prompt: str


@frozen
class ToolEvent:
    toolName: str
    toolCallId: str
    input: dict[str, Any]
    content: list[dict[str, Any]] = field(factory=list)
    details: Any = None
    isError: bool | None = None


@frozen
class Stopping:
    """`session_stop` or `agent_end`."""

    last_assistant_message: dict[str, Any] | None = None
    messages: list[dict[str, Any]] = field(factory=list)
    stop_hook_active: bool = False
    willContinue: bool = False


@frozen
class Screen:
    width: int | None = None
    model: str | None = None
    contextPercent: float | None = None
    light: bool | None = None
    frame: int | None = None
    tool: str | None = None
    seconds: int | None = None


def event_type(payload: Payload) -> str:
    match payload.data:
        case {"event": {"type": str(name)}}:
            return name
    raise PayloadError("the payload is not a known one: it has no `event.type`")


def context(payload: Payload) -> Ctx:
    return read(payload.data.get("ctx"), Ctx)


def top_session(session_file: str) -> str | None:
    """A subagent's file lies, at any depth, in a folder named after the top-level session's file.

    The header's `parentSession` would not do: a forked session has one too.
    """
    # This class splits at both kinds of slash.
    folders = PureWindowsPath(session_file).parts[:-1]
    return next((found[1] for name in folders if (found := _SESSION_NAME.fullmatch(name))), None)
