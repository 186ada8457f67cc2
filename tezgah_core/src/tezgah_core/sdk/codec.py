"""The edge between JSON-like data and frozen attrs classes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import cattrs

T = TypeVar("T")

_PLAIN_WORDS = (
    (r"unknown error \((.{0,200}?) not in literal typing\.Literal\[(.*?)\]\)", r"\1 is not one of \2"),
    (r"invalid value for type, expected", "expected"),
    (r"expected (?:tuple|list|Sequence)\b", "expected a list"),
    (r"expected str\b", "expected text"),
    (r"expected bool\b", "expected true or false"),
    (r"@ \$\.", "at "),
)
_LISTS_OF_TEXT = (list[str], tuple[str, ...], Sequence[str])


class ShapeError(ValueError):
    """Data does not fit its class. The message names each key at fault."""


def _exactly(value: object, kind: type[T]) -> T:
    # cattrs would coerce: None to "None", "false" to True, and "ab" to ["a", "b"].
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _text(value: object, kind: type[str]) -> str:
    """`kind` may be an enum of strings."""
    return kind(_exactly(value, str))


def _texts(value: object, kind: object) -> Sequence[str]:
    items = [_exactly(item, str) for item in (value if isinstance(value, tuple) else _exactly(value, list))]
    return items if kind == list[str] else tuple(items)


def _text_or_texts(value: object, _kind: object) -> Sequence[str]:
    return value if isinstance(value, str) else _texts(value, list[str])


@cache
def converter() -> cattrs.Converter:
    shared = cattrs.Converter()
    shared.register_structure_hook(str, _text)
    shared.register_structure_hook(bool, _exactly)
    shared.register_structure_hook_func(lambda kind: kind in _LISTS_OF_TEXT, _texts)
    shared.register_structure_hook_func(lambda kind: kind == list[str] | str, _text_or_texts)
    return shared


def structure(data: object, kind: type[T]) -> T:
    """Keys that the class does not name are ignored."""
    try:
        return converter().structure(data, kind)
    except (cattrs.BaseValidationError, TypeError, ValueError) as error:
        message = "; ".join(cattrs.transform_error(error))
        for pattern, words in _PLAIN_WORDS:
            message = re.sub(pattern, words, message)
        raise ShapeError(message) from error


def unstructure(value: object) -> Any:
    return converter().unstructure(value)
