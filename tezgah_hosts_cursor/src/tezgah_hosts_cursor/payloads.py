"""Cursor's payloads as neutral events."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.command_hooks import UNNAMED, ToolUse, result_text
from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Ending, Outcome, Session, ToolCall
from tezgah_core.sdk.native import Payload

KNOWN_EVENTS = frozenset(
    {"sessionStart", "sessionEnd", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"}
    | {"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution"}
    | {"beforeReadFile", "afterFileEdit", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen"}
    | {"afterAgentResponse", "afterAgentThought", "stop", "subagentStart", "subagentStop", "preCompact"}
)
SHELL = "Shell"

_HARMLESS = frozenset({"Glob", "List", "ReadLints", "TodoWrite", "SemanticSearch", "ListMcpResources"})
_SILENT_FAILURE = re.compile(r"Command failed with exit code (\d+)")
_DRIVE = re.compile(r"^/(?=[A-Za-z]:/)")


@frozen
class Common:
    conversation_id: str | None = None
    session_id: str | None = None
    generation_id: str | None = None
    cwd: str | None = None
    workspace_roots: list[str] | None = None


@frozen
class Failure:
    error_message: str | None = None
    failure_type: str | None = None
    is_interrupt: bool | None = None


@frozen
class Response:
    text: str | None = None


@frozen
class Stopping:
    status: str | None = None
    loop_count: int | None = None


@frozen
class Spawning:
    subagent_type: str | None = None
    tool_call_id: str | None = None


def session_of(payload: Payload) -> Session:
    """The hook itself runs in ~/.cursor. Of a workspace's folders, the one with the call's file is taken."""
    common = payload.read(Common)
    roots = [Path(_DRIVE.sub("", root)) for root in common.workspace_roots or ()]
    match payload.data:
        case {"tool_input": {"file_path": str(named)}}:
            roots.sort(key=lambda root: not Path(named).is_relative_to(root))
    cwd = common.cwd or next(iter(roots), None) or payload.env.get("CURSOR_PROJECT_DIR") or ""
    return Session(common.conversation_id or common.session_id or UNNAMED, payload.cwd / cwd)


def call_of(payload: Payload) -> ToolCall:
    use = payload.read(ToolUse)
    given = _decoded(use.tool_input)
    asked = () if use.tool_name in _HARMLESS else (_action(use.tool_name, given),)
    return ToolCall(session_of(payload), use.tool_use_id or "", use.tool_name, asked, can_ask=False)


def spawn_of(payload: Payload) -> ToolCall:
    start = payload.read(Spawning)
    return ToolCall(
        session_of(payload),
        start.tool_call_id or "",
        "Task",
        (act.Spawn(start.subagent_type or ""),),
        can_ask=False,
    )


def reported(call: ToolCall, output: object) -> Outcome:
    """`postToolUse` also carries commands that failed."""
    fields = _decoded(output)
    text = result_text(fields.get("output")) or result_text(fields) or result_text(output) * (not fields)
    if call.tool != SHELL:
        return Outcome(Ending.OK, None, text)
    code = fields.get("exitCode")
    return Outcome.exited(code if type(code) is int else None, text)


def failed(call: ToolCall, failure: Failure) -> Outcome:
    """The exit code is given only when the command printed nothing."""
    message = failure.error_message or ""
    if failure.is_interrupt or failure.failure_type == "timeout":
        return Outcome(Ending.UNKNOWN, None, message)
    found = _SILENT_FAILURE.fullmatch(message) if call.tool == SHELL else None
    return (
        Outcome(Ending.FAILED, int(found[1]) or None, "") if found else Outcome(Ending.FAILED, None, message)
    )


def _action(tool: str, given: Mapping[str, Any]) -> act.Action:
    match tool, given:
        case "Shell", {"command": str(command)}:
            cwd = given.get("cwd") or given.get("working_directory")
            return act.RunShell(command, Path(cwd) if isinstance(cwd, str) else None)
        case "Shell", _:
            raise PayloadError("the payload is not a known one: Shell has no command")
        case "Write", {"file_path": str(path)}:
            return act.WriteFile(Path(path), result_text(given.get("content")))
        case "Delete", {"file_path": str(path)}:
            return act.DeleteFile(Path(path))
        case "Read", {"file_path": str(path)}:
            return act.ReadFile(Path(path))
        case "Grep", {"pattern": str(pattern)}:
            return act.Search(pattern)
        case "Task", _:
            return act.Spawn(str(given.get("subagent_type") or ""))
        case "WebFetch" | "WebSearch", _:
            return act.Fetch(str(given.get("url") or given.get("search_term") or ""))
    # Cursor does not name the server.
    return act.CallMcp("", tool.removeprefix("MCP:"), given) if tool.startswith("MCP:") else act.Opaque()


def _decoded(value: object) -> Mapping[str, Any]:
    """Some objects arrive as a string of JSON."""
    try:
        decoded = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return decoded if isinstance(decoded, dict) else {}
