"""tezgah's hooks for dsh. `server.mjs` forwards each event here and applies the reply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.events import Prompt, Session, SessionEnd, SessionStart, Start, ToolCall, TurnEnd
from tezgah_core.sdk.native import Environment, Payload, Reply, read
from tezgah_core.sdk.shims import (
    answer,
    note_refusal,
    notes_of,
    segments_answer,
    stop_answer,
    text_of,
    unneeded,
    was_refused,
)
from tezgah_core.sdk.verdicts import Context
from tezgah_hosts_dsh.info import INFO
from tezgah_hosts_dsh.outcomes import noticed_job, results
from tezgah_hosts_dsh.payloads import SENT, Execution, event_name, header_of, remember_top, session_of
from tezgah_hosts_dsh.tools import actions

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, Site, Wire

TEZGAH_SDK = 1

_STARTS = {"resume": Start.RESUMED, "compact": Start.COMPACTED}


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    match event_name(payload), payload.data:
        case "agent/session-start", {"source": source}:
            session = _session(payload, harness)
            remember_top(session, harness)
            told = harness.arm(SessionStart(session, _STARTS.get(source, Start.NEW)))
        case "compaction/end", {"agent": _, "data": data} if not data.get("error"):
            told = harness.arm(SessionStart(_session(payload, harness), Start.COMPACTED))
        case "agent/pre-step", {"messages": messages}:
            told = notes_of(_read_inbox(_session(payload, harness), messages, harness))
        case other, _:
            return unneeded(other, SENT)
    return answer(told.notice, messages=_messages(told.text))


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    if (name := event_name(payload)) != "tools/pre-execute":
        return unneeded(name, SENT)
    call = _call(_session(payload, harness), payload.read(Execution))
    verdict = harness.gate(call)
    if verdict.passes:
        return answer(verdict.notice, additionalContexts=_messages(verdict.reason))
    note_refusal(harness, call)
    return answer(verdict.notice, kind=verdict.decision, reason=verdict.reason)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    match event_name(payload), payload.data:
        case "tools/post-execute", {"exec": given}:
            execution, result = read(given, Execution), read(payload.data.get("result"), dict[str, Any])
            call = _call(session_of(header_of(given), payload, harness), execution)
            if result.get("isError") and was_refused(harness, call):
                return Reply.silent()
            told = notes_of(map(harness.record, results(call, execution.arguments, result)))
        case "agent/disposed", _:
            told = harness.record(SessionEnd(_session(payload, harness)))
        case other, _:
            return unneeded(other, SENT)
    return answer(told.notice, additionalContexts=_messages(told.text))


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    if (name := event_name(payload)) != "agent/turn-stopping":
        return unneeded(name, SENT)
    reply = None
    match payload.data.get("lastAssistantEventFromSession"):
        case {"data": {"turn": turn, "message": {"content": content}}} if turn == payload.data["turn"]:
            reply = text_of(content)
    return stop_answer(harness.stop(TurnEnd(_session(payload, harness), reply)))


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_core.sdk.status import Redraw

    if (name := event_name(payload)) != "redraw" and (name not in SENT or "agent" not in payload.data):
        return unneeded(name, SENT)
    width = read(payload.data.get("width", 0), int) or None
    return segments_answer(harness.render(Redraw(_session(payload, harness), width)))


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_dsh.wiring import wires

    return wires(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_dsh.diagnosis import findings

    return list(findings(site.env))


@hookimpl
def transcripts(env: Environment) -> Iterable[Transcript]:
    from tezgah_hosts_dsh.history import past_sessions

    return past_sessions(env)


def _read_inbox(
    session: Session, messages: Sequence[Mapping[str, Any]], harness: Harness
) -> Iterator[Context]:
    """A step's new messages. Only the user's own are prompts; a plugin's may end a job."""
    for message in messages:
        if message.get("source", {}).get("kind") == "user":
            yield harness.arm(Prompt(session, text_of(message.get("content", ""))))
        elif ended := noticed_job(session, message):
            yield harness.record(ended)


def _session(payload: Payload, harness: Harness) -> Session:
    return session_of(header_of(payload.data), payload, harness)


def _call(session: Session, given: Execution) -> ToolCall:
    can_ask = given.canAsk and not session.agent
    return ToolCall(session, given.callId, given.name, actions(given.name, given.arguments), can_ask=can_ask)


def _messages(text: str) -> list[dict[str, object]]:
    """The shim adds each message's id and source."""
    return [{"role": "user", "content": [{"type": "text", "text": text}]}] if text else []
