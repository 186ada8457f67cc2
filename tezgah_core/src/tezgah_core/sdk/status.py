"""The status line as data: made once in the core, drawn by each host."""

from __future__ import annotations

from enum import StrEnum

from attrs import frozen

from tezgah_core.sdk.events import Session


@frozen
class Redraw:
    """What the host knows at a redraw. A field left None drops its element.

    `width` is in terminal cells. `tool` and `seconds` describe the call that is running now, and `frame`
    counts the ticks of a host that animates while the agent works.
    """

    session: Session
    width: int | None = None
    model: str | None = None
    context_percent: float | None = None
    five_hour_percent: float | None = None
    seven_day_percent: float | None = None
    light_theme: bool | None = None
    frame: int | None = None
    tool: str | None = None
    seconds: int | None = None


class Tone(StrEnum):
    BADGE = "badge"
    PLAIN = "plain"
    GOOD = "good"
    WAITING = "waiting"
    BAD = "bad"
    DIM = "dim"


@frozen
class Segment:
    """One element. `short` is its form on a narrow line; the lowest `priority` is dropped first.

    Neighbours that share a `group` stand together with no separator. `colours` is the badge's foreground
    and background, as `#rrggbb`.
    """

    key: str
    text: str
    tone: Tone = Tone.PLAIN
    short: str | None = None
    priority: int = 0
    group: str | None = None
    colours: tuple[str, str] | None = None


@frozen
class StatusLine:
    """The segments that fit the width, and the same line drawn for a terminal and as plain text."""

    segments: tuple[Segment, ...] = ()
    ansi: str = ""
    plain: str = ""
    legend: str = ""
