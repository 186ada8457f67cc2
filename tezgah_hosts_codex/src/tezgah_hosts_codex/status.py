"""The line on Codex's two surfaces: a message after each turn, and its experimental status provider."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk.command_hooks import UNNAMED, session_of
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Payload, Reply
from tezgah_core.sdk.status import Redraw, StatusLine, Tone
from tezgah_core.sdk.status_command import number_at, text_at

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness

_THREAD = ("_meta", "com.openai/codex-statusline-state", "thread")
_ONE_ROW = {"preserveWhitespace": True, "maxLines": 1}
_COLOURS = {Tone.GOOD: "green", Tone.WAITING: "yellow", Tone.BAD: "red"}


def with_line(notice: str, payload: Payload, harness: Harness) -> str:
    """The line, then the rest of `notice`. The badge already names whose answer is owed."""
    line = _message_line(payload, harness)
    rest = (text for text in notice.splitlines() if not line.startswith(text.removeprefix("tezgah: ")))
    return "\n".join(filter(None, (line, *rest)))


def draw(payload: Payload, harness: Harness) -> Reply:
    data = payload.data
    if "uri" not in data:
        line = _message_line(payload, harness)
        return Reply.json({"systemMessage": line}) if line else Reply.silent()
    cwd = payload.cwd / (text_at(data, *_THREAD, "workspace", "cwd") or "")
    redraw = Redraw(
        Session(text_at(data, *_THREAD, "id") or UNNAMED, cwd),
        model=text_at(data, *_THREAD, "model", "display_name"),
        context_percent=number_at(data, *_THREAD, "usage", "context", "used_percentage"),
    )
    drawn = harness.render(redraw)
    return Reply.json(_tree(drawn)) if drawn.segments else Reply.silent()


def _message_line(payload: Payload, harness: Harness) -> str:
    return harness.render(Redraw(session_of(payload), model=text_at(payload.data, "model"))).plain


def _tree(line: StatusLine) -> dict[str, object]:
    """Codex takes no escape codes here, but a tree of its own elements."""
    children: list[object] = []
    rest = line.plain
    for segment in line.segments:
        gap, found, after = rest.partition(segment.text)
        if found:
            colour = segment.colours[0] if segment.colours else _COLOURS.get(segment.tone)
            children += [
                gap,
                {"type": "text", "props": {"color": colour}, "children": [found]} if colour else found,
            ]
            rest = after
    return {"type": "text", "props": _ONE_ROW, "children": [child for child in children if child]}
