"""Finds a command's exit code in the session's transcript, the only place where Codex tells it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.events import Outcome

# A command's row is nearly always the last, but it holds the whole output.
_WINDOWS = (2**17, 2**24)


def size_of(transcript: str | None) -> int | None:
    try:
        return Path(transcript).stat().st_size if transcript else None
    except (OSError, ValueError):
        return None


def ended(transcript: str | None, call_id: str, since: int = 0) -> Outcome | None:
    """None if no row after byte `since` reports that call's end."""
    size = size_of(transcript)
    if not (transcript and call_id and size):
        return None
    for window in _WINDOWS:
        if item := _last_item(jsonl.tail(Path(transcript), window), call_id):
            return outcome_of(item)
        if window >= size - since:
            break
    return None


def outcome_of(item: dict[str, Any]) -> Outcome:
    code, output = item.get("exit_code"), item.get("aggregated_output")
    # A command that was killed or declined has -1, which is no result of its own.
    known = isinstance(code, int) and not isinstance(code, bool) and code >= 0
    doubtful = code == 0 and item.get("status", "completed") != "completed"
    return Outcome.exited(code if known and not doubtful else None, output if isinstance(output, str) else "")


def _last_item(text: bytes, call_id: str) -> dict[str, Any] | None:
    name, end = f'"{call_id}"'.encode(errors="replace"), len(text)
    while (found := text.rfind(name, 0, end)) >= 0:
        end = text.rfind(b"\n", 0, found) + 1
        line = text[end:].partition(b"\n")[0]
        match jsonl.parse_row(line):
            case {"payload": {"type": "item_completed", "item": dict(item)}} if item.get("id") == call_id:
                return item
    return None
