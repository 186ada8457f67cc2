"""tezgah's hooks for opencode. `server.mjs` forwards each event here and applies the reply."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.events import (
    Prompt,
    Session,
    SessionEnd,
    SessionStart,
    Start,
    ToolCall,
    ToolResult,
    TurnEnd,
)
from tezgah_core.sdk.native import Environment, Payload, Reply, read
from tezgah_core.sdk.shims import answer, note_refusal, segments_answer, stop_answer, unneeded, was_refused
from tezgah_core.sdk.verdicts import Context
from tezgah_hosts_opencode.info import INFO
from tezgah_hosts_opencode.payloads import (
    SENT,
    Created,
    Screen,
    ToolInput,
    begin_session,
    event_name,
    session_of,
    typed_text,
)
from tezgah_hosts_opencode.tools import actions, outcome

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, Site, Wire

TEZGAH_SDK = 1

_COMPACTING = "compacting"
_REPLY = "reply"


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    """The contract goes in the system prompt. A global AGENTS.md would hide the user's CLAUDE.md."""
    match event_name(payload):
        case "session.created":
            created = read(payload.data.get("properties", {}).get("info"), Created)
            return _system(harness.arm(SessionStart(begin_session(created, harness))))
        case "experimental.chat.system.transform":
            # Forwarded only for a session whose start the shim did not see.
            return _system(harness.arm(SessionStart(session_of(payload, harness), Start.RESUMED)))
        case "experimental.session.compacting":
            if not (session := session_of(payload, harness)).agent:
                harness.remember(session, _COMPACTING, "yes")
            return Reply.silent()
        case "session.compacted":
            if not (session := session_of(payload, harness)).agent:
                harness.remember(session, _COMPACTING, None)
            return _system(harness.arm(SessionStart(session, Start.COMPACTED)))
        case "chat.message" if text := typed_text(payload.data["output"]["parts"]):
            told = harness.arm(Prompt(session_of(payload, harness), text))
            return answer(
                told.notice, parts=told.text and [{"type": "text", "text": told.text, "synthetic": True}]
            )
        case other:
            return unneeded(other, SENT)


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    if (name := event_name(payload)) != "tool.execute.before":
        return unneeded(name, SENT)
    call = _call(session_of(payload, harness), payload.data["input"], payload.data["output"]["args"])
    verdict = harness.gate(call)
    if verdict.passes:
        return answer(verdict.notice, additionalContext=verdict.reason)
    note_refusal(harness, call)
    return answer(verdict.notice, block=True, reason=verdict.reason)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    match event_name(payload), payload.data:
        case "tool.execute.after", {"input": given, "output": result}:
            call = _call(session_of(payload, harness), given, given["args"])
            told = harness.record(ToolResult(call, outcome(call.tool, result)))
        case "message.part.updated", {
            "properties": {"part": {"state": {"status": "error"} as state} as part}
        }:
            # A tool that fails outright gets no after-hook.
            call = _call(session_of(payload, harness), part, state.get("input"))
            if was_refused(harness, call):
                return Reply.silent()
            told = harness.record(ToolResult(call, outcome(call.tool, state)))
        case "session.deleted", _:
            told = harness.record(SessionEnd(session_of(payload, harness)))
        case other, _:
            return unneeded(other, SENT)
    return answer(told.notice, additionalContext=told.text)


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    """Any finished text may be the last, so it is judged for explicit claims. The rest waits for idle."""
    if (name := event_name(payload)) not in ("experimental.text.complete", "session.idle"):
        return unneeded(name, SENT)
    if (session := session_of(payload, harness)).agent:
        return Reply.silent()
    if name == "session.idle":
        reply = harness.recall(session, _REPLY)
        for key in (_REPLY, _COMPACTING):
            harness.remember(session, key, None)
        if reply is None:
            return Reply.silent()
        return answer(harness.stop(TurnEnd(session, reply, can_block=False)).notice)
    if payload.data.get("callsTools") or harness.recall(session, _COMPACTING):
        return Reply.silent()
    reply = str(payload.data["output"]["text"])
    harness.remember(session, _REPLY, reply)
    # Text may end before its message's tool call begins. Only then does it turn out to be commentary.
    unspent = payload.data.get("blockedCalledTools") is True
    return stop_answer(harness.stop(TurnEnd(session, reply, final=False, block_unspent=unspent)))


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_core.sdk.status import Redraw

    if (name := event_name(payload)) != "redraw" and (name not in SENT or name == "load"):
        return unneeded(name, SENT)
    screen = read(payload.data.get("properties", {}), Screen)
    redraw = Redraw(session_of(payload, harness), screen.width, screen.model, screen.contextPercent)
    return segments_answer(harness.render(redraw))


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_opencode.wiring import wires

    return wires(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_opencode.wiring import findings

    return findings(site.env)


@hookimpl
def transcripts(env: Environment) -> Iterable[Transcript]:
    from tezgah_hosts_opencode.history import past_sessions

    return past_sessions(env)


def _call(session: Session, named: Mapping[str, Any], arguments: object) -> ToolCall:
    given = read(named, ToolInput)
    return ToolCall(session, given.callID, given.tool, actions(given.tool, arguments))


def _system(told: Context) -> Reply:
    return answer(told.notice, system=told.text and [told.text])
