"""opencode's events: `{input, output}` for a hook, the bare event for the bus."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import frozen

from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Payload

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness

# A hook's payload does not carry its name. Each is known by a key of its input or output.
_HOOKS = (
    ("input", "args", "tool.execute.after"),
    ("output", "args", "tool.execute.before"),
    ("output", "parts", "chat.message"),
    ("output", "system", "experimental.chat.system.transform"),
    ("output", "text", "experimental.text.complete"),
    ("output", "context", "experimental.session.compacting"),
)
SENT = frozenset(
    {
        *(name for _, _, name in _HOOKS),
        *("session.created", "session.updated", "session.deleted", "session.compacted", "session.idle"),
        *("session.status", "session.error", "session.diff", "message.updated", "message.part.updated"),
        *("permission.asked", "permission.replied", "file.edited", "load"),
    }
)
_TOP = "top"


@frozen
class Created:
    id: str
    directory: str
    parentID: str | None = None


@frozen
class ToolInput:
    tool: str
    callID: str


@frozen
class Screen:
    width: int | None = None
    model: str | None = None
    contextPercent: float | None = None


def event_name(payload: Payload) -> str:
    match payload.data:
        case {"type": str(name)}:
            return name
        case {"input": dict(), "output": dict()}:
            for side, key, name in _HOOKS:
                if key in payload.data[side]:
                    return name
        case {"directory": str(), "worktree": str()}:
            return "load"
    raise PayloadError("the payload is not a known one: it is neither a hook nor an event of opencode")


def session_of(payload: Payload, harness: Harness) -> Session:
    match payload.data:
        case {"input": {"sessionID": str(own)}} | {"properties": {"sessionID": str(own)}}:
            return _within_top(Session(own, Path(payload.data.get("directory") or payload.cwd)), harness)
    raise PayloadError("the payload is not a known one: it has no `sessionID`")


def begin_session(created: Created, harness: Harness) -> Session:
    """Only this event names a subagent's parent, so that is kept for the later ones."""
    own = Session(created.id, Path(created.directory))
    if not created.parentID:
        return own
    top = _within_top(Session(created.parentID, own.cwd), harness).id
    harness.remember(own, _TOP, top)
    return Session(top, own.cwd, own.id)


def _within_top(own: Session, harness: Harness) -> Session:
    top = harness.recall(own, _TOP)
    return Session(top, own.cwd, own.id) if top else own


def typed_text(parts: Iterable[Mapping[str, Any]]) -> str:
    """What the user wrote, without the parts that opencode or a plugin added."""
    texts = (
        part.get("text", "") for part in parts if part.get("type") == "text" and not part.get("synthetic")
    )
    text = "\n".join(texts)
    # `opencode run` wraps an argument that has a space in quotes, and escapes those inside it.
    if " " in text and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('\\"', ""):
        return text[1:-1].replace('\\"', '"')
    return text
