"""What a line's JSON files hold. Keys that are not named here are kept, and ignored."""

from __future__ import annotations

from enum import StrEnum
from typing import Any

from attrs import field, frozen

RULES = 1
"""The format's version, under the key `rules` in `state.json`."""

HEADINGS = ("What we know", "Patterns", "Lessons", "Open questions")
LABELS = ("prediction", "falsifier", "metric", "unit", "headroom")
DIMENSIONS = (
    "evidence_relevance",
    "falsifiability",
    "scope_calibration",
    "argument_coherence",
    "exploration_integrity",
    "methodological_rigour",
)
VERDICTS = ("met", "not-met", "unanswerable")
SCOPES = ("real", "fixture", "derived")
CHOICES = {
    "phase": ("bootstrap", "inner", "outer", "concluded"),
    "direction": ("undecided", "deepen", "broaden", "pivot", "conclude"),
    "verdict": VERDICTS,
    "kind": ("evidence", "literature", "code", "derivation"),
    "status": ("hypothesis", "testing", "untested", "supported", "weakened", "refuted", "revised"),
    "provenance": ("user", "ai-suggested", "ai-executed", "user-revised"),
    "scope": SCOPES,
    "class": ("formal", "grey", "agent-report"),
}


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@frozen
class Problem:
    """`place` is a file of the line, with its line number where one applies."""

    level: Level
    place: str
    message: str


def error(place: str, message: str) -> Problem:
    return Problem(Level.ERROR, place, message)


def warning(place: str, message: str) -> Problem:
    return Problem(Level.WARNING, place, message)


@frozen
class Criterion:
    id: str
    criterion: str
    verdict: str | None = None
    evidence: str | None = None


@frozen
class State:
    question: str
    phase: str
    direction: str = "undecided"
    ask: str = ""
    success: tuple[Criterion, ...] = ()
    evaluation: dict[str, Any] = field(factory=dict)
    rules: int = RULES
    closed: dict[str, Any] | None = None


@frozen
class Claim:
    id: str = ""
    statement: str = ""
    falsification: str = ""
    proof: list[str] | str = ""
    kind: str | None = None
    status: str | None = None
    provenance: str | None = None
    scope: str | None = None
    supersedes: list[str] | str = ""


def unknown_choices(place: str, **given: object) -> list[Problem]:
    return [
        error(place, f"`{key}` is {value!r}; it must be one of {', '.join(CHOICES[key])}")
        for key, value in given.items()
        if value is not None and value not in CHOICES[key]
    ]
