"""The contract and the measurements, and how they are read."""

from __future__ import annotations

import json
import re
from typing import Any, TypeVar

from attrs import field, frozen

from tezgah_core.sdk.codec import ShapeError, structure
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.workspace.design.values import pixels

T = TypeVar("T")

FORMAT = 1
NAME = "design-contract.md"
STATES = {
    "interactive": ("default", "hover", "focus", "active", "disabled", "loading", "error"),
    "data": ("empty", "loading", "skeleton", "error", "offline", "partial", "long-text", "permission-denied"),
}
_FENCE = re.compile(r"(?ims)^ {0,3}(```|~~~)[ \t]*+json[^\n]*+\n(.*?)(?:^ {0,3}\1|\Z)")


def leaves(value: Any) -> list[Any]:
    """Tokens may be a list, or named by role to any depth."""
    if isinstance(value, dict | list):
        return [
            leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)
        ]
    return [] if value is None else [value]


def css_names(styles: dict[str, Any]) -> dict[str, Any]:
    """`fontSize` and `font_size` are `font-size`, and every value is lowercase text."""
    return {
        re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower(): str(value).strip().lower()
        for name, value in styles.items()
        if value not in (None, "")
    }


@frozen
class Contrast:
    normal: float = 4.5
    large: float = 3


@frozen
class Tokens:
    colors: Any = None
    type_scale: Any = None
    space_unit: Any = None
    tap_target: Any = 24
    contrast: Contrast = Contrast()
    reduced_motion: Any = False


@frozen
class Listed:
    name: str
    kind: str = ""


@frozen
class Contract:
    tokens: Tokens
    version: int = FORMAT
    source: Any = ""
    states: dict[str, list[str]] = field(factory=dict)
    components: tuple[Listed, ...] = ()


@frozen
class Component:
    """`backdrop` is each ancestor's background and opacity, nearest first, ending with the canvas.

    `focused` and `calm` are its styles with keyboard focus, and when reduced motion is asked for.
    An `anonymous` element was found on a page under no component's name, so it owes no states.
    """

    name: str
    kind: str = ""
    states: tuple[str, ...] = ()
    styles: dict[str, Any] = field(factory=dict, converter=css_names)
    backdrop: tuple[dict[str, Any], ...] = ()
    focused: dict[str, Any] = field(factory=dict, converter=css_names)
    calm: dict[str, Any] = field(factory=dict, converter=css_names)
    anonymous: bool = False
    disabled: bool = False
    selector: str = ""


@frozen
class Measurements:
    components: tuple[Component, ...]
    version: int = FORMAT


def read_contract(text: str, name: str) -> Contract:
    found = _FENCE.search(text)
    if not found:
        raise MisuseError(f"{name} has no fenced json block. `tezgah design derive` drafts one.")
    contract = _read(found[2], Contract, name, text.count("\n", 0, found.start(2)))
    for key in ("space_unit", "tap_target", "type_scale"):
        for value in leaves(getattr(contract.tokens, key)):
            if (pixels(value) or 0) <= 0:
                raise MisuseError(f"{name}: `tokens.{key}` has {value!r}; it takes sizes in px, rem or pt.")
    return contract


def read_measurements(text: str, name: str) -> Measurements:
    return _read(text, Measurements, name, 0)


def _read(text: str, kind: type[T], name: str, lines_before: int) -> T:
    try:
        data = json.loads(text)
        if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > FORMAT:
            raise MisuseError(f"{name} has format {version}, which is newer than {FORMAT}. Update tezgah.")
        return structure(data, kind)
    except json.JSONDecodeError as fault:
        raise MisuseError(f"{name}:{lines_before + fault.lineno}: invalid JSON ({fault.msg}).") from fault
    except (ShapeError, RecursionError) as fault:
        raise MisuseError(f"{name}: {fault}.") from fault
