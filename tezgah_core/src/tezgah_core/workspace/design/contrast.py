"""The contrast of a component's text with what lies behind it, as WCAG 2 defines it."""

from __future__ import annotations

from coloraide import Color

from tezgah_core.workspace.design.model import Component, css_names
from tezgah_core.workspace.design.values import channels, colour, over, pixels

_LARGE_PIXELS = 24
_LARGE_BOLD_PIXELS = 18.66
_BOLD = 700


def contrast_ratio(component: Component) -> float | None:
    """None where a colour is unknown, or an image or nothing opaque lies behind the text."""
    text, ground = colour(component.styles["color"]), Color("transparent")
    for layer in (component.styles, *map(css_names, component.backdrop)):
        paint = colour(layer.get("background-color") or layer.get("background") or "transparent")
        opacity = pixels(layer.get("opacity", 1))
        pictured = layer.get("background-image", "none") != "none" and ground.alpha() < 1
        if text is None or paint is None or opacity is None or pictured:
            return None
        # Opacity fades an element as a whole: its text and its own background together.
        text, ground = (_faded(over(front, paint), opacity) for front in (text, ground))
    if text is None or ground.alpha() < 1:
        return None
    return _painted(text).contrast(_painted(ground))


def is_large(component: Component) -> bool:
    size, weight = pixels(component.styles.get("font-size")) or 0, component.styles.get("font-weight", "")
    bold = weight in ("bold", "bolder") or (pixels(weight) or 0) >= _BOLD
    return size >= (_LARGE_BOLD_PIXELS if bold else _LARGE_PIXELS)


def _faded(paint: Color, opacity: float) -> Color:
    return paint if opacity >= 1 else paint.clone().set("alpha", paint.alpha() * opacity)


def _painted(paint: Color) -> Color:
    return Color("srgb", [value / 255 for value in channels(paint)])
