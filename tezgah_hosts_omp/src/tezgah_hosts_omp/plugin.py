"""tezgah's hooks for omp. `extension.mjs` forwards each event here and applies the reply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.events import (
    JobEnd,
    Prompt,
    SessionEnd,
    SessionStart,
    Start,
    ToolCall,
    ToolResult,
    TurnEnd,
)
from tezgah_core.sdk.native import Environment, Payload, Reply, read
from tezgah_core.sdk.shims import answer, notes_of, stop_answer, text_of, unneeded
from tezgah_core.sdk.verdicts import Context, Decision
from tezgah_hosts_omp.info import INFO
from tezgah_hosts_omp.outcomes import ended_jobs, results
from tezgah_hosts_omp.payloads import SENT, Ctx, Prompted, Screen, Stopping, ToolEvent, context, event_type
from tezgah_hosts_omp.tools import actions

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, Site, Wire

TEZGAH_SDK = 1


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    match event_type(payload):
        case "session_start" | "session_switch" | "session_branch":
            ctx = context(payload)
            return _message(
                harness.arm(SessionStart(ctx.session, Start.RESUMED if ctx.resumed else Start.NEW))
            )
        case "session_compact":
            return _message(harness.arm(SessionStart(context(payload).session, Start.COMPACTED)))
        case "before_agent_start":
            prompt = read(payload.data["event"], Prompted).prompt
            return _message(harness.arm(Prompt(context(payload).session, prompt)))
        case other:
            return unneeded(other, SENT)


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    if (name := event_type(payload)) != "tool_call":
        return unneeded(name, SENT)
    verdict = harness.gate(_call(context(payload), read(payload.data["event"], ToolEvent)))
    if verdict.passes:
        return answer(verdict.notice, additionalContext=verdict.reason)
    # The block stands unless the user confirms.
    return answer(verdict.notice, block=True, reason=verdict.reason, confirm=verdict.decision is Decision.ASK)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    events: Iterable[ToolResult | JobEnd | SessionEnd]
    match event_type(payload):
        case "tool_result":
            event = read(payload.data["event"], ToolEvent)
            events = results(_call(context(payload), event), event)
        case "message_end" if "ctx" in payload.data:
            ctx = context(payload)
            events = ended_jobs(ctx.session, payload.data["event"].get("message", {}), ctx.jobs or {})
        case "session_shutdown":
            events = [SessionEnd(context(payload).session)]
        case other:
            return unneeded(other, SENT)
    told = notes_of(map(harness.record, events))
    return answer(told.notice, additionalContext=told.text)


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    if (name := event_type(payload)) not in ("session_stop", "agent_end"):
        return unneeded(name, SENT)
    ctx, event = context(payload), read(payload.data["event"], Stopping)
    last = event.last_assistant_message or next(reversed(event.messages), {})
    reply = text_of(last.get("content", "")) if last.get("role") == "assistant" else None
    if name == "session_stop":
        can_block = last.get("stopReason") not in ("error", "aborted")
        return stop_answer(
            harness.stop(TurnEnd(ctx.session, reply, event.stop_hook_active, can_block=can_block))
        )
    # omp withholds `session_stop` while a job runs, and without a terminal it exits before the job ends.
    if event.willContinue and not ctx.hasUI and (ctx.jobs is None or "running" in ctx.jobs.values()):
        return answer(harness.stop(TurnEnd(ctx.session, reply, can_block=False)).notice)
    return Reply.silent()


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_core.sdk.status import Redraw

    if (name := event_type(payload)) != "redraw" and (name not in SENT or "ctx" not in payload.data):
        return unneeded(name, SENT)
    screen = read(payload.data["event"], Screen)
    line = harness.render(
        Redraw(
            context(payload).session,
            screen.width,
            screen.model,
            screen.contextPercent,
            light_theme=screen.light,
            frame=screen.frame,
            tool=screen.tool,
            seconds=screen.seconds,
        )
    )
    return answer(lines=line.ansi and [line.ansi])


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_omp.wiring import wires

    return wires(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_omp.diagnosis import findings

    return list(findings(site.env))


@hookimpl
def transcripts(env: Environment) -> Iterable[Transcript]:
    from tezgah_hosts_omp.history import past_sessions

    return past_sessions(env)


def _call(ctx: Ctx, event: ToolEvent) -> ToolCall:
    asked = actions(event.toolName, event.input)
    return ToolCall(ctx.session, event.toolCallId, event.toolName, asked, can_ask=ctx.hasUI)


def _message(told: Context) -> Reply:
    message = {"customType": "tezgah", "content": told.text, "display": False}
    return answer(told.notice, message=told.text and message)
