"""Makes the status line: the one rendering that every host, `tezgah status` and the board share."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.status import Redraw, Segment, StatusLine
from tezgah_core.settings.text import printable
from tezgah_core.status import drawing, elements
from tezgah_core.status.faults import faults
from tezgah_core.status.legend import LEGEND
from tezgah_core.status.marks import marks
from tezgah_core.status.settings import ELEMENTS, Choices, load_choices

_RANK = {key: rank for rank, key in enumerate(ELEMENTS, start=3)}


def render(visit: Visit, event: Redraw) -> StatusLine:
    """Empty when the user has switched the line off."""
    choices = load_choices(visit.scope.config)
    return compose(visit, event, choices) if choices.enabled else StatusLine()


def compose(visit: Visit, event: Redraw, choices: Choices) -> StatusLine:
    shown = (segment for segment in _segments(visit, event, choices) if segment.key not in choices.hidden)
    columns = visit.env.get("COLUMNS", "")
    width = event.width or (int(columns) if columns.isdecimal() else None)
    segments = drawing.fit(sorted(shown, key=_rank), width)
    plain = coloured = drawing.plain(segments)
    if wants_colour(visit.env):
        light = _has_light_background(visit.env) if event.light_theme is None else event.light_theme
        coloured = drawing.ansi(segments, light=light)
    below = f"\n{LEGEND}" if visit.env.get("TEZGAH_STATUS_LEGEND") == "1" else ""
    return StatusLine(segments, coloured + below, plain + below, LEGEND)


def wants_colour(env: Environment) -> bool:
    return not env.get("NO_COLOR") and env.get("TEZGAH_STATUS_COLOR") != "0"


def _has_light_background(env: Environment) -> bool:
    """COLORFGBG ends with the background's index: 7 is light grey, and 8 is dark grey."""
    background = env.get("COLORFGBG", "").rpartition(";")[2]
    return background.isdecimal() and int(background) >= 7 and int(background) != 8


def _segments(visit: Visit, event: Redraw, choices: Choices) -> Iterator[Segment]:
    yield elements.badge(visit, choices.colours)
    yield from faults(visit)
    yield from elements.activity(visit, event)
    if "evidence" not in choices.hidden:
        yield elements.evidence(visit)
    yield from elements.location(visit)
    yield from elements.usage(event)
    yield from marks(visit)
    for segment in visit.extensions.collect("segments", event=event, place=visit):
        if segment.text:
            short = segment.short and printable(segment.short)
            priority = drawing.ESSENTIAL if segment.group == "faults" else min(segment.priority, 99)
            yield evolve(segment, text=printable(segment.text), short=short, priority=priority)


def _rank(segment: Segment) -> int:
    """A plugin's own elements come last."""
    if segment.key == "badge":
        return 0
    return 1 if segment.group == "faults" else _RANK.get(segment.key, len(_RANK) + 3)
