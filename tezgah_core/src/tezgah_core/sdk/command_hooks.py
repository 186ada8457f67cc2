"""The hook format that Claude Code defined and other hosts copy: JSON on stdin, JSON on stdout."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from typing import Any

from attrs import evolve, field, frozen

from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Prompt, Session, SessionStart, Start
from tezgah_core.sdk.host import MESSAGE
from tezgah_core.sdk.native import Payload, Reply
from tezgah_core.sdk.verdicts import Context, StopVerdict, Verdict

FAULT = json.dumps({"systemMessage": MESSAGE})
"""The `Verb.fault` of such a host: the user sees it and the model does not."""

UNNAMED = "unnamed"
"""The session of a payload that names none. The gate still has to answer."""

_STARTS = {"resume": Start.RESUMED, "compact": Start.COMPACTED}
# In order: a result also has its call's fields.
_TELLING_FIELDS = (
    ("tool_response", "PostToolUse"),
    ("error", "PostToolUseFailure"),
    ("tool_name", "PreToolUse"),
    ("prompt", "UserPromptSubmit"),
    ("source", "SessionStart"),
)


@frozen
class Common:
    """The fields that every event has."""

    session_id: str | None = None
    cwd: str | None = None
    agent_id: str | None = None
    transcript_path: str | None = None
    permission_mode: str | None = None


@frozen
class ToolUse:
    tool_name: str
    tool_input: Any = field(factory=dict)
    tool_use_id: str | None = None


@frozen
class Prompted:
    prompt: str


@frozen
class Stopping:
    last_assistant_message: str | None = None
    stop_hook_active: bool | None = None


def event_name(payload: Payload, known: Collection[str], default: str) -> str:
    """A payload that does not name its event is told by its fields, or else is the spec's `default`."""
    data = payload.data
    name = data.get("hook_event_name")
    if name is None:
        name = next((event for key, event in _TELLING_FIELDS if key in data), None)
    if name is None and ("session_id" in data or "last_assistant_message" in data):
        name = default
    if name is None:
        raise PayloadError("the payload is not a known one: it has no `hook_event_name`")
    if not isinstance(name, str) or name not in known:
        raise PayloadError(f"the event `{name}` is not a known one")
    return name


def session_of(payload: Payload) -> Session:
    common = payload.read(Common)
    return Session(common.session_id or UNNAMED, payload.cwd / (common.cwd or ""), common.agent_id or None)


def arming(payload: Payload, event: str) -> SessionStart | Prompt | None:
    """What to arm for this event, if anything."""
    session = session_of(payload)
    match event:
        case "SessionStart":
            return SessionStart(session, _STARTS.get(str(payload.data.get("source")), Start.NEW))
        case "SubagentStart":
            return SessionStart(evolve(session, agent=session.agent or UNNAMED))
        case "UserPromptSubmit":
            return Prompt(session, payload.read(Prompted).prompt)
    return None


def context_reply(event: str, told: Context) -> Reply:
    return _reply(event, told.notice, {"additionalContext": told.text} if told.text else {})


def verdict_reply(verdict: Verdict) -> Reply:
    """Never `allow`, which would skip the user's own permission prompt."""
    if verdict.passes:
        return context_reply("PreToolUse", Context(verdict.reason, verdict.notice))
    decision = {"permissionDecision": verdict.decision.value, "permissionDecisionReason": verdict.reason}
    return _reply("PreToolUse", verdict.notice, decision)


def stop_reply(verdict: StopVerdict) -> Reply:
    if verdict.blocks:
        return _reply("Stop", verdict.notice, {}, decision="block", reason=verdict.reason)
    return _reply("Stop", verdict.notice, {})


def mcp_names(tool: str) -> tuple[str, str]:
    """The server and the tool in `mcp__SERVER__TOOL`."""
    server, _, name = tool.removeprefix("mcp__").partition("__")
    return server, name


def result_text(response: object) -> str:
    """What a tool's result says, be it a string, content blocks or an MCP result."""
    match response:
        case str():
            return response
        case list():
            return "\n".join(filter(None, map(result_text, response)))
        case {"text": str(text)}:
            return text
        case {"content": content}:
            return result_text(content)
    return ""


def _reply(event: str, notice: str, specific: Mapping[str, str], **fields: object) -> Reply:
    if specific:
        fields["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if notice:
        fields["systemMessage"] = notice
    return Reply.json(fields) if fields else Reply.silent()
