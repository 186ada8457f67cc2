"""A host's own words: the payload that it sends and the reply that it reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen

from tezgah_core.sdk.codec import ShapeError, structure
from tezgah_core.sdk.errors import PayloadError

T = TypeVar("T")

Environment = Mapping[str, str]


class Spec(StrEnum):
    """The five moments of a host's life cycle."""

    ARM = "arm"
    GATE = "gate"
    RECORD = "record"
    STOP = "stop"
    RENDER = "render"


@frozen
class Payload:
    """One hook's input, with the directory and environment of the process that sent it."""

    data: Mapping[str, Any]
    cwd: Path
    env: Environment

    def read(self, kind: type[T]) -> T:
        """The payload as one of the host's own attrs classes."""
        return read(self.data, kind)


def read(data: object, kind: type[T]) -> T:
    """Part of a payload, such as a tool's input, as an attrs class."""
    try:
        return structure(data, kind)
    except ShapeError as error:
        raise PayloadError(f"the payload is not a known one: {error}") from error


@frozen
class Reply:
    """What the hook prints."""

    text: str = ""

    @classmethod
    def silent(cls) -> Reply:
        return cls()

    @classmethod
    def json(cls, data: Mapping[str, object]) -> Reply:
        return cls(json.dumps(data))
