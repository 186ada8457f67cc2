"""tezgah's hooks for Claude Code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from tezgah_core.sdk import command_hooks as hooks
from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Prompt, SessionEnd, ToolCall, TurnEnd
from tezgah_core.sdk.native import Environment, Payload, Reply
from tezgah_core.sdk.shims import notes_of
from tezgah_core.sdk.verdicts import Decision
from tezgah_hosts_claude import outcomes
from tezgah_hosts_claude.info import INFO
from tezgah_hosts_claude.tools import actions

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, Site, Wire

TEZGAH_SDK = 1

_SENT = frozenset(
    {"SessionStart", "SessionEnd", "UserPromptSubmit", "UserPromptExpansion", "Notification"}
    | {"PreToolUse", "PermissionRequest", "PermissionDenied", "PostToolUse", "PostToolUseFailure"}
    | {"SubagentStart", "SubagentStop", "Stop", "StopFailure", "PreCompact", "PostCompact"}
)
_CHANGES_DIRECTORY = re.compile(r"\b(?:cd|pushd|popd)\b")
_STATUS_MARGIN = 4
# Cursor runs Claude Code's hooks too, beside its own, and takes an empty reply for a fault.
_LEFT_TO_CURSOR = Reply("{}")


@frozen
class Finished:
    tool_response: Any = None
    error: str | None = None
    is_interrupt: bool | None = None


@frozen
class BackgroundTask:
    type: str = ""


@frozen
class Background:
    background_tasks: list[BackgroundTask] | None = None


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    if _under_cursor(payload):
        return _LEFT_TO_CURSOR
    event = hooks.event_name(payload, _SENT, "SessionStart")
    armed = hooks.arming(payload, event)
    if isinstance(armed, Prompt) and outcomes.is_notification(armed.text):
        return _notified(payload, harness, armed.text)
    return hooks.context_reply(event, harness.arm(armed)) if armed else Reply.silent()


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    if _under_cursor(payload):
        return _LEFT_TO_CURSOR
    if hooks.event_name(payload, _SENT, "PreToolUse") != "PreToolUse":
        return Reply.silent()
    call = _call(payload)
    verdict = harness.gate(call)
    if verdict.decision is not Decision.DENY and _moves(call):
        harness.remember(call.session, f"cwd:{call.id}", str(call.session.cwd))
    return hooks.verdict_reply(verdict)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    if _under_cursor(payload):
        return _LEFT_TO_CURSOR
    event = hooks.event_name(payload, _SENT, "PostToolUse")
    if event == "SessionEnd":
        harness.record(SessionEnd(hooks.session_of(payload)))
    if event == "UserPromptSubmit" and outcomes.is_notification(
        prompt := payload.read(hooks.Prompted).prompt
    ):
        return _notified(payload, harness, prompt)
    if event not in ("PostToolUse", "PostToolUseFailure"):
        return Reply.silent()
    call, end = _where_it_began(_call(payload), harness), payload.read(Finished)
    if event == "PostToolUse":
        return hooks.context_reply(
            event, notes_of(map(harness.record, outcomes.success(call, end.tool_response)))
        )
    failed = outcomes.failure(call, end.error or "", bool(end.is_interrupt))
    return hooks.context_reply(event, harness.record(failed))


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    if _under_cursor(payload):
        return _LEFT_TO_CURSOR
    if hooks.event_name(payload, _SENT, "Stop") != "Stop":
        return Reply.silent()
    end = payload.read(hooks.Stopping)
    # A subagent's report will wake the session, so this reply is not its last word. A server never reports.
    waits = any(task.type == "subagent" for task in payload.read(Background).background_tasks or ())
    turn = TurnEnd(
        hooks.session_of(payload), end.last_assistant_message, bool(end.stop_hook_active), not waits
    )
    return hooks.stop_reply(harness.stop(turn))


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_core.sdk.status_command import draw

    return draw(payload, harness, _STATUS_MARGIN)


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_claude.wiring import wires

    return wires(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_claude.diagnosis import findings

    return list(findings(site))


@hookimpl
def transcripts(env: Environment) -> Iterable[Transcript]:
    from tezgah_hosts_claude.history import past_sessions

    return past_sessions(env)


def _under_cursor(payload: Payload) -> bool:
    return "cursor_version" in payload.data


def _call(payload: Payload) -> ToolCall:
    use = payload.read(hooks.ToolUse)
    # With no terminal an `ask` is a bare denial, which leaves the user no way to grant the call.
    headless = payload.env.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
    can_ask = not headless and payload.data.get("permission_mode") != "dontAsk"
    asked = actions(use.tool_name, use.tool_input)
    return ToolCall(hooks.session_of(payload), use.tool_use_id or "", use.tool_name, asked, can_ask)


def _moves(call: ToolCall) -> bool:
    return any(
        isinstance(action, RunShell) and _CHANGES_DIRECTORY.search(action.command) for action in call.actions
    )


def _where_it_began(call: ToolCall, harness: Harness) -> ToolCall:
    """`cwd` follows the shell, so after `cd api && pytest` it no longer says where that line started."""
    if _moves(call) and (began := harness.recall(call.session, f"cwd:{call.id}")):
        return evolve(call, session=evolve(call.session, cwd=Path(began)))
    return call


def _notified(payload: Payload, harness: Harness, prompt: str) -> Reply:
    ended = outcomes.ended_jobs(hooks.session_of(payload), prompt)
    return hooks.context_reply("UserPromptSubmit", notes_of(map(harness.record, ended)))
