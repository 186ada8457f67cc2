"""Past sessions, as the events that the hooks would have made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.events import JobEnd, Prompt, ToolResult, TurnEnd


@frozen
class Moment:
    """`time` is in epoch seconds. A call with no recorded end is a `ToolResult` of unknown outcome."""

    time: float
    event: Prompt | ToolResult | JobEnd | TurnEnd


@frozen
class Torn:
    """A line that could not be read."""


@frozen
class Transcript:
    """One session. Nothing is read until `moments` is called. `size` is in bytes."""

    path: Path
    modified: float
    size: int
    moments: Callable[[], Iterator[Moment | Torn]]
