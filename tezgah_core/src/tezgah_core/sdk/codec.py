"""The edge between JSON-like data and frozen attrs classes."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar

import cattrs

T = TypeVar("T")


class ShapeError(ValueError):
    """Data does not fit its class. The message names each key at fault."""


def _exactly(value: object, kind: type[T]) -> T:
    # cattrs would coerce: None to "None", "false" to True.
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _text_or_texts(value: object, _kind: object) -> list[str] | str:
    return value if isinstance(value, str) else [_exactly(item, str) for item in _exactly(value, list)]


@cache
def converter() -> cattrs.Converter:
    shared = cattrs.Converter()
    shared.register_structure_hook_func(lambda kind: kind in (str, bool), _exactly)
    shared.register_structure_hook_func(lambda kind: kind == list[str] | str, _text_or_texts)
    return shared


def structure(data: object, kind: type[T]) -> T:
    """Keys that the class does not name are ignored."""
    try:
        return converter().structure(data, kind)
    except (cattrs.BaseValidationError, TypeError, ValueError) as error:
        raise ShapeError("; ".join(cattrs.transform_error(error)).replace("@ $.", "at ")) from error


def unstructure(value: object) -> Any:
    return converter().unstructure(value)
