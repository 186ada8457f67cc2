"""For hosts that load a JavaScript shim: its source, and the replies that every such shim understands."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.host import MESSAGE
from tezgah_core.sdk.native import Reply
from tezgah_core.sdk.verdicts import Context, StopVerdict

if TYPE_CHECKING:
    from tezgah_core.sdk.events import ToolCall
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.status import StatusLine
    from tezgah_core.sdk.wires import Site

FAULT = json.dumps({"notice": MESSAGE})
"""The `Verb.fault` of a shim that shows the user each reply's `notice`."""


def source(site: Site, shim: Path) -> bytes:
    """A module that stands alone: the client, the user's choices as the constant `TEZGAH`, then the shim."""
    commands = [
        {"name": f"tezgah:{one.name}", "description": one.description, "template": one.text}
        for one in site.kit.commands
    ]
    settings = {"statusLine": site.status_line, "commands": commands}
    header = f"// {site.marker}: `tezgah install` replaces this file, and `tezgah uninstall` removes it."
    constant = f"const TEZGAH = {json.dumps(settings)};\n"
    return "\n".join((header, site.javascript_client, constant, shim.read_text("utf-8"))).encode()


def answer(notice: str = "", **fields: object) -> Reply:
    """A reply with those of the fields that say something."""
    said = {name: value for name, value in {**fields, "notice": notice}.items() if value}
    return Reply.json(said) if said else Reply.silent()


def notes_of(contexts: Iterable[Context]) -> Context:
    """Several answers as one, for a payload that holds several events."""
    told = list(contexts)
    text = "\n\n".join(context.text for context in told if context.text)
    return Context(text, "\n".join(context.notice for context in told if context.notice))


def stop_answer(verdict: StopVerdict) -> Reply:
    return answer(verdict.notice, decision=verdict.blocks and "block", reason=verdict.reason)


def segments_answer(line: StatusLine) -> Reply:
    """For a surface that takes no escape codes. Each segment names the text that comes before it."""
    drawn, position = [], 0
    for segment in line.segments:
        start = line.plain.find(segment.text, position)
        gap = line.plain[position:start] if start >= 0 else " "
        position = start + len(segment.text) if start >= 0 else position
        drawn.append({"gap": gap, "text": segment.text, "tone": segment.tone, "colours": segment.colours})
    return answer(segments=drawn, plain=line.plain, legend=line.legend)


def note_refusal(harness: Harness, call: ToolCall) -> None:
    """For a host that later reports a refused call as a failed one."""
    harness.remember(call.session, _refusal_key(call), "yes")


def was_refused(harness: Harness, call: ToolCall) -> bool:
    """True once for each `note_refusal`, since a model may use an id again."""
    refused = harness.recall(call.session, _refusal_key(call)) is not None
    if refused:
        harness.remember(call.session, _refusal_key(call), None)
    return refused


def _refusal_key(call: ToolCall) -> str:
    return f"refused:{call.session.agent or ''}:{call.id}"


def unneeded(event: str, sent: Collection[str]) -> Reply:
    """Silence for an event that the host is known to send. Any other means that the host has changed."""
    if event not in sent:
        raise PayloadError(f"the event `{event}` is not a known one")
    return Reply.silent()


def text_of(content: object) -> str:
    """The text of a message, which is a string or a list of content blocks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (block for block in content if isinstance(block, dict) and block.get("type") == "text")
    return "\n".join(str(block.get("text", "")) for block in texts)
