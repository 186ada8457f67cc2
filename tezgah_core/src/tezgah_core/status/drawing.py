"""Fits segments to a width and draws them, for a terminal and as plain text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from attrs import evolve

from tezgah_core.sdk.status import Segment, Tone

SEPARATOR = " · "
ESSENTIAL = 100
"""A segment of this priority is cut at the edge, but never dropped."""

_ON_DARK = {Tone.GOOD: "32", Tone.WAITING: "33", Tone.BAD: "31", Tone.DIM: "2"}
# Yellow and faint text wash out on a light background.
_ON_LIGHT = {**_ON_DARK, Tone.GOOD: "38;5;22", Tone.WAITING: "38;5;94", Tone.DIM: "38;5;241"}


@lru_cache(maxsize=512)
def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth, wcwidth

    # Terminals disagree on joined emoji, so take the wider reading.
    return int(max(wcswidth(text), sum(max(wcwidth(character), 0) for character in text)))


def fit(segments: Sequence[Segment], width: int | None) -> tuple[Segment, ...]:
    """The widest tier that fits: whole words, then icons, then fewer elements, then what is left, cut."""
    if not width or width < 0 or _measure(segments) <= width:
        return tuple(segments)
    kept = [evolve(segment, text=segment.short or segment.text) for segment in segments]
    droppable = sorted(
        (item for item in reversed(kept) if item.priority < ESSENTIAL), key=lambda s: s.priority
    )
    for segment in droppable:
        if _measure(kept) <= width:
            break
        kept.remove(segment)
    return tuple(_cut(kept, width))


def plain(segments: Sequence[Segment]) -> str:
    return _join(segments, lambda segment: segment.text)


def ansi(segments: Sequence[Segment], *, light: bool) -> str:
    tones = _ON_LIGHT if light else _ON_DARK

    def paint(segment: Segment) -> str:
        if segment.colours:
            # Inverse video swaps the two, and still stands out where colour is not drawn.
            foreground, background = segment.colours
            return f"\x1b[7m\x1b[38;2;{_rgb(background)}m\x1b[48;2;{_rgb(foreground)}m{segment.text}\x1b[0m"
        code = tones.get(segment.tone)
        return f"\x1b[{code}m{segment.text}\x1b[0m" if code else segment.text

    return _join(segments, paint)


def _rgb(colour: str) -> str:
    return ";".join(map(str, bytes.fromhex(colour.removeprefix("#"))))


def _gaps(segments: Sequence[Segment]) -> list[str]:
    """What stands before each segment."""
    between = (
        " " if left.group and left.group == right.group else SEPARATOR for left, right in pairwise(segments)
    )
    return ["", *between][: len(segments)]


def _join(segments: Sequence[Segment], draw: Callable[[Segment], str]) -> str:
    return "".join(gap + draw(segment) for gap, segment in zip(_gaps(segments), segments, strict=True))


def _measure(segments: Sequence[Segment]) -> int:
    return sum(map(len, _gaps(segments))) + sum(cells(segment.text) for segment in segments)


def _cut(segments: Sequence[Segment], room: int) -> Iterator[Segment]:
    for gap, segment in zip(_gaps(segments), segments, strict=True):
        room -= len(gap)
        text = shorten(segment.text, room, "")
        if not text:
            return
        room -= cells(text)
        yield evolve(segment, text=text)


def shorten(text: str, room: int, ellipsis: str = "…") -> str:
    if cells(text) <= room:
        return text
    text = text[: max(room, 0)]
    while text and cells(text + ellipsis) > room:
        text = text[:-1]
    return text + ellipsis
