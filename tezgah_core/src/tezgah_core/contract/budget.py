"""Fits the bands of one injection into its byte budget."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from tezgah_core.sdk.extensions import Band

START_BYTES = 6_000
PROMPT_BYTES = 3_000
SUBAGENT_BYTES = 2_500

KEPT = 100
"""A band of this priority or more outlives the budget. Only the host's own cap can cut it."""

_GAP = "\n\n"


@frozen
class Injection:
    """`dropped` names the bands that did not fit, or not whole."""

    bands: tuple[Band, ...] = ()
    dropped: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return _GAP.join(band.text for band in self.bands)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def fit(bands: Sequence[Band], budget: int, cap: int) -> Injection:
    """Keeps their order. The highest priority is served first, and among equals the earlier band."""
    kept: dict[int, Band] = {}
    dropped = []
    used = -len(_GAP)
    for index, band in sorted(enumerate(bands), key=lambda pair: -pair[1].priority):
        if not band.text:
            continue
        room = (cap if band.priority >= KEPT else min(budget, cap)) - used - len(_GAP)
        text = band.text
        if size(text) > room:
            dropped.append(band.name)
            text = _whole_lines(text, room) if band.priority >= KEPT else ""
        if text:
            kept[index] = evolve(band, text=text)
            used += size(text) + len(_GAP)
    return Injection(tuple(kept[index] for index in sorted(kept)), tuple(dropped))


def _whole_lines(text: str, room: int) -> str:
    """Half of a rule can say the opposite of the whole."""
    return text.encode(errors="replace")[: max(room + 1, 0)].rpartition(b"\n")[0].decode()
