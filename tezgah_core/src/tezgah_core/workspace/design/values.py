"""CSS colours, lengths and durations. What cannot be read is None."""

from __future__ import annotations

import re
from functools import lru_cache

from coloraide import Color

_QUANTITY = re.compile(r"([-+]?(?:\d{1,12}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)([a-z]*)")
_PIXELS = {"": 1, "px": 1, "rem": 16, "pt": 4 / 3}
_SECONDS = {"": 1, "s": 1, "ms": 0.001}
_WORD = re.compile(r"[^\s,()]*+\([^()]*+\)|[^\s,()]++")


@lru_cache(maxsize=4096)
def colour(text: str) -> Color | None:
    """In sRGB, clipped as a browser paints it. The result is shared, so do not change it."""
    try:
        return Color(text.strip()).convert("srgb").clip().normalize(nans=False)
    except ValueError:
        return None


def pixels(text: object) -> float | None:
    return _quantity(str(text), _PIXELS)


def seconds(text: str) -> float | None:
    return _quantity(text, _SECONDS)


def words(value: str) -> list[str]:
    """The parts of a shorthand. A function with its arguments is one."""
    return _WORD.findall(value.removesuffix("!important"))


def channels(paint: Color) -> tuple[int, ...]:
    return tuple(round(255 * value) for value in paint.coords(nans=False))


def over(top: Color, bottom: Color) -> Color:
    return top if top.alpha() == 1 else Color.layer([top, bottom], space="srgb")


def _quantity(text: str, units: dict[str, float]) -> float | None:
    found = _QUANTITY.fullmatch(text.strip().lower())
    return float(found[1]) * units[found[2]] if found and found[2] in units else None
