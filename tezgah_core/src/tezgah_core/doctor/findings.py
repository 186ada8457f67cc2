"""What the doctor says."""

from __future__ import annotations

from enum import StrEnum

from attrs import frozen

REPAIR = "Run `tezgah doctor --fix`."


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"
    """A host does not reach tezgah, or tezgah cannot do its work."""


@frozen
class Diagnosis:
    """`host` is empty for what all hosts share. `check` names what was looked at."""

    level: Level
    host: str
    check: str
    message: str
    fix: str = ""
