"""dsh's events, with the live agent reduced to its session's header. The field names are dsh's."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import frozen

from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Payload, read

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness

# Only the session log's events carry their name. Each other is known by a key, tried in this order.
_SHAPES = {
    "exec": "tools/post-execute",
    "callId": "tools/pre-execute",
    "messages": "agent/pre-step",
    "turn": "agent/turn-stopping",
    "runId": "subagent",
    "hook_event_name": "claude-bridge",
    "source": "agent/session-start",
}
SENT = frozenset(
    {*_SHAPES.values(), "compaction/start", "compaction/summary", "compaction/end", "agent/disposed"}
)
_TOP = "top"


@frozen
class Header:
    """A forked session has a `parentSession` too; only a subagent has this `origin`."""

    id: str
    cwd: str | None = None
    parentSession: str | None = None
    origin: str | None = None
    delegationDepth: int = 0
    seedLength: int = 0


@frozen
class Execution:
    callId: str
    name: str
    arguments: Any = None
    canAsk: bool = False


def event_name(payload: Payload) -> str:
    if isinstance(name := payload.data.get("type"), str):
        return name
    for key, name in _SHAPES.items():
        if key in payload.data:
            return name
    raise PayloadError("the payload is not a known one: it has the shape of none of dsh's events")


def header_of(holder: Mapping[str, Any]) -> Header:
    match holder:
        case {"agent": {"session": {"header": header}}}:
            return read(header, Header)
    raise PayloadError("the payload is not a known one: it has no `agent.session.header`")


def session_of(header: Header, payload: Payload, harness: Harness) -> Session:
    cwd = Path(header.cwd or payload.cwd)
    if header.origin != "subagent" or not header.parentSession:
        return Session(header.id, cwd)
    parent = Session(header.parentSession, cwd)
    top = harness.recall(parent, _TOP) if header.delegationDepth > 1 else None
    return Session(top or parent.id, cwd, header.id)


def remember_top(session: Session, harness: Harness) -> None:
    """A header names only the parent, so a subagent's own subagents look the top-level session up."""
    if session.agent:
        harness.remember(Session(session.agent, session.cwd), _TOP, session.id)
