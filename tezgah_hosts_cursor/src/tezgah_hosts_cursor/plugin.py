"""tezgah's hooks for Cursor. Saying nothing is `{}`, because an empty reply has been seen to block a tool."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.command_hooks import Prompted
from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Prompt, Session, SessionEnd, SessionStart, Start, ToolResult, TurnEnd
from tezgah_core.sdk.native import Payload, Reply
from tezgah_core.sdk.shims import notes_of
from tezgah_core.sdk.verdicts import Context
from tezgah_hosts_cursor import payloads
from tezgah_hosts_cursor.info import INFO

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.wires import Finding, Site, Wire

TEZGAH_SDK = 1

# Cursor drops a longer context whole.
_CONTEXT_CHARACTERS = 9_900
_DELIVERED = "delivered"


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    event, session = _event(payload, "beforeSubmitPrompt" if "prompt" in payload.data else "sessionStart")
    if event == "sessionStart":
        return _context(harness.arm(SessionStart(session)))
    if event == "preCompact":
        # This event takes no context, so the next one that does carries the contract.
        harness.remember(session, "contract", Start.COMPACTED)
    if event != "beforeSubmitPrompt":
        return _reply()
    # The editor drops what `sessionStart` answers, so the first prompt carries the contract again.
    contract = _contract(harness, session, only_after_compaction=False)
    return _context(notes_of((contract, harness.arm(Prompt(session, payload.read(Prompted).prompt)))))


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    event, _ = _event(payload, "preToolUse")
    if event not in ("preToolUse", "subagentStart"):
        return _reply()
    call = payloads.call_of(payload) if event == "preToolUse" else payloads.spawn_of(payload)
    verdict = harness.gate(call)
    if not verdict.passes:
        # The model reads `user_message` on this event, and `agent_message` on others.
        message = "\n".join(filter(None, (verdict.reason, verdict.notice)))
        return _reply(permission="deny", user_message=message, agent_message=verdict.reason)
    if verdict.reason:
        # This event takes no context either, so the note goes with the call's result.
        harness.remember(call.session, "note", verdict.reason)
    return _reply(user_message=verdict.notice)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    event, session = _event(
        payload, "postToolUseFailure" if "error_message" in payload.data else "postToolUse"
    )
    if event == "sessionEnd":
        harness.record(SessionEnd(session))
    if event == "afterAgentResponse":
        _keep_reply(payload, harness, session)
    if event not in ("postToolUse", "postToolUseFailure"):
        return _reply()
    call, failure = payloads.call_of(payload), payload.read(payloads.Failure)
    if failure.failure_type == "permission_denied":
        return _reply()
    if event == "postToolUse":
        outcome = payloads.reported(call, payload.data.get("tool_output"))
    else:
        outcome = payloads.failed(call, failure)
    told = harness.record(ToolResult(call, outcome))
    note = Context(_take(harness, session, "note") or "")
    return _context(notes_of((note, told, _contract(harness, session, only_after_compaction=True))))


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    event, session = _event(payload, "afterAgentResponse" if "text" in payload.data else "stop")
    if event == "afterAgentResponse":
        _keep_reply(payload, harness, session)
    if event != "stop":
        return _reply()
    end = payload.read(payloads.Stopping)
    generation, _, text = (_take(harness, session, "reply") or "").partition("\n")
    reply = text if text and generation == _generation(payload) else None
    # The count may run on through the conversation, so only its rise shows that this turn was sent back.
    loops, before = end.loop_count or 0, int(harness.recall(session, "loops") or 0)
    if loops != before:
        harness.remember(session, "loops", str(loops))
    verdict = harness.stop(
        TurnEnd(session, reply, loops > before, can_block=end.status in (None, "completed"))
    )
    return _reply(followup_message=verdict.reason, user_message=verdict.notice)


@hookimpl
def render(payload: Payload, harness: Harness) -> Reply:
    from tezgah_core.sdk.status_command import draw

    return draw(payload, harness)


@hookimpl
def describe() -> HostInfo:
    return INFO


@hookimpl
def wiring(site: Site) -> Sequence[Wire]:
    from tezgah_hosts_cursor.wiring import wires

    return wires(site)


@hookimpl
def diagnose(site: Site) -> Sequence[Finding]:
    from tezgah_hosts_cursor.diagnosis import findings

    return list(findings(site))


def _event(payload: Payload, default: str) -> tuple[str, Session]:
    identified = any(key in payload.data for key in ("conversation_id", "session_id", "tool_name"))
    name = payload.data.get("hook_event_name") or (default if identified else None)
    if not isinstance(name, str):
        raise PayloadError("the payload is not a known one: it has no `hook_event_name`")
    if name not in payloads.KNOWN_EVENTS:
        raise PayloadError(f"the event `{name}` is not a known one")
    return name, payloads.session_of(payload)


def _contract(harness: Harness, session: Session, *, only_after_compaction: bool) -> Context:
    state = harness.recall(session, "contract")
    if state == _DELIVERED or (only_after_compaction and state is None):
        return Context()
    harness.remember(session, "contract", _DELIVERED)
    return harness.arm(SessionStart(session, Start(state or Start.NEW)))


def _keep_reply(payload: Payload, harness: Harness, session: Session) -> None:
    """`stop` does not carry the reply."""
    text = payload.read(payloads.Response).text or ""
    harness.remember(session, "reply", f"{_generation(payload)}\n{text}")


def _generation(payload: Payload) -> str:
    return payload.read(payloads.Common).generation_id or ""


def _take(harness: Harness, session: Session, key: str) -> str | None:
    if (value := harness.recall(session, key)) is not None:
        harness.remember(session, key, None)
    return value


def _context(told: Context) -> Reply:
    return _reply(additional_context=told.text[:_CONTEXT_CHARACTERS], user_message=told.notice)


def _reply(**fields: str) -> Reply:
    return Reply.json({name: value for name, value in fields.items() if value})
