"""tezgah's hooks for Codex. It voids a reply that has any key it does not know, even a denial."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from tezgah_core.sdk import command_hooks as hooks
from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.events import (
    Ending,
    JobEnd,
    Outcome,
    SessionEnd,
    ToolCall,
    ToolResult,
    TurnEnd,
)
from tezgah_core.sdk.native import Environment, Payload, Reply
from tezgah_core.sdk.shims import notes_of
from tezgah_core.sdk.verdicts import Context
from tezgah_hosts_codex import rollout
from tezgah_hosts_codex.commands import OpenCommands
from tezgah_hosts_codex.folders import message_line_path
from tezgah_hosts_codex.info import INFO
from tezgah_hosts_codex.tools import SHELL, actions

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, FollowUp, Site, Wire

TEZGAH_SDK = 1

_SENT = frozenset(
    {"SessionStart", "SessionEnd", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse"}
    | {"SubagentStart", "SubagentStop", "Stop", "Interrupt", "PreCompact", "PostCompact"}
)


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    event = hooks.event_name(payload, _SENT, "SessionStart")
    armed = hooks.arming(payload, event)
    return hooks.context_reply(event, harness.arm(armed)) if armed else Reply.silent()


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    if hooks.event_name(payload, _SENT, "PreToolUse") != "PreToolUse":
        return Reply.silent()
    call = _call(payload)
    commands = OpenCommands.load(harness, call.session)
    # A shell call that only holds a patch comes again as that patch, and gets no result of its own.
    if isinstance(parent := payload.data.get("parent_tool_use_id"), str):
        commands.answer(parent)
    missed = notes_of(map(harness.record, commands.catch_up()))
    verdict = harness.gate(call)
    if verdict.passes:
        commands.begin(call, payload.read(hooks.Common).transcript_path)
    commands.save()
    told = notes_of((Context(verdict.reason, verdict.notice), missed))
    return hooks.verdict_reply(evolve(verdict, reason=told.text, notice=told.notice))


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    event = hooks.event_name(payload, _SENT, "PostToolUse")
    if event == "SessionEnd":
        harness.record(SessionEnd(hooks.session_of(payload)))
    if event != "PostToolUse":
        return Reply.silent()
    call, response = _call(payload), payload.data.get("tool_response")
    output = hooks.result_text(response)
    if call.tool != SHELL:
        # A patch or an MCP call that failed fires no hook.
        failed = isinstance(response, dict) and response.get("isError")
        result = ToolResult(call, Outcome(Ending.FAILED if failed else Ending.OK, None, output))
        return hooks.context_reply(event, harness.record(result))
    found = rollout.ended(payload.read(hooks.Common).transcript_path, call.id) or Outcome(Ending.UNKNOWN)
    outcome = evolve(found, output=found.output or output)
    commands = OpenCommands.load(harness, call.session)
    was_job = commands.answer(call.id)
    commands.save()
    ended = JobEnd(call.session, call.id, outcome) if was_job else ToolResult(call, outcome)
    return hooks.context_reply(event, harness.record(ended))


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    event = hooks.event_name(payload, _SENT, "Stop")
    if event not in ("Stop", "SubagentStop"):
        return Reply.silent()
    session, end = hooks.session_of(payload), payload.read(hooks.Stopping)
    commands = OpenCommands.load(harness, session)
    missed = notes_of(map(harness.record, commands.catch_up(turn_ended=True)))
    commands.save()
    if event == "SubagentStop":
        return Reply.silent()
    verdict = harness.stop(TurnEnd(session, end.last_assistant_message, bool(end.stop_hook_active)))
    notice = "\n".join(filter(None, (missed.notice, verdict.notice)))
    if not verdict.blocks and message_line_path(payload.env).exists():
        from tezgah_hosts_codex.status import with_line

        notice = with_line(notice, payload, harness)
    return hooks.stop_reply(evolve(verdict, notice=notice))


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_hosts_codex.status import draw

    return draw(payload, harness)


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_codex.wiring import wires

    return wires(site)


@hookimpl
def follow_up(site: Site) -> FollowUp:
    from tezgah_hosts_codex.trust import obtain

    return obtain(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_codex.diagnosis import findings

    return list(findings(site))


@hookimpl
def transcripts(env: Environment) -> Iterable[Transcript]:
    from tezgah_hosts_codex.history import past_sessions

    return past_sessions(env)


def _call(payload: Payload) -> ToolCall:
    use = payload.read(hooks.ToolUse)
    asked = actions(use.tool_name, use.tool_input)
    # Codex takes `ask` for a failed hook, and runs the call.
    return ToolCall(hooks.session_of(payload), use.tool_use_id or "", use.tool_name, asked, can_ask=False)
