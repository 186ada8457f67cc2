"""The status command that Claude Code defined and other hosts copy: JSON on stdin, the line on stdout."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from tezgah_core.sdk.command_hooks import UNNAMED
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Payload, Reply
from tezgah_core.sdk.status import Redraw

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness


def draw(payload: Payload, harness: Harness, margin: int = 0) -> Reply:
    """Ours, or else the user's own line. The host keeps `margin` cells of the terminal's width."""
    return Reply(harness.render(_redraw(payload, margin)).ansi or harness.run_previous_status())


def text_at(data: object, *keys: str) -> str | None:
    value = _at(data, keys)
    return value if value and isinstance(value, str) else None


def number_at(data: object, *keys: str) -> float | None:
    value = _at(data, keys)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if isinstance(value, int) or math.isfinite(value) else None


def _redraw(payload: Payload, margin: int) -> Redraw:
    # A field that is missing or of another type drops its element, never the line.
    data = payload.data
    cwd = text_at(data, "cwd") or text_at(data, "workspace", "current_dir") or ""
    return Redraw(
        Session(text_at(data, "session_id") or UNNAMED, payload.cwd / cwd),
        _width(payload, margin),
        text_at(data, "model", "display_name") or text_at(data, "model", "id") or text_at(data, "model"),
        number_at(data, "context_window", "used_percentage"),
        number_at(data, "rate_limits", "five_hour", "used_percentage"),
        number_at(data, "rate_limits", "seven_day", "used_percentage"),
    )


def _width(payload: Payload, margin: int) -> int | None:
    if given := number_at(payload.data, "render_width_chars"):
        return int(given)
    columns = payload.env.get("COLUMNS", "")
    return max(int(columns) - margin, 1) if columns.isdecimal() and int(columns) else None


def _at(data: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
