"""Has the judge say which part of a screen matters, or which states a component shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from tezgah_core.advisors.judge import Judge, Judgement, Question
from tezgah_core.advisors.snapshot import Line, subtree, units
from tezgah_core.advisors.spending import Usage
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off

THRESHOLD = 0.3
_UNITS_A_REQUEST = 250
_CHARACTERS_A_REQUEST = 60_000
_STATES = (
    "default hover focus active disabled loading error "
    "empty skeleton offline partial long-text permission-denied"
).split()
_INVISIBLE = ("default", "hover", "active", "skeleton", "long-text")
# Snapshots mark the focused element `[active]`, so two separate questions would both say yes.
_ATTENTION = {"focus": "it has the keyboard focus", "active": "it is being pressed", "neither": None}


@frozen
class Kept:
    line: int
    ref: str | None
    score: float
    text: str


@frozen
class Selection:
    """`unjudged` units got no answer and are kept. `over_top` ones passed, but were not among the best."""

    lines: list[Kept]
    total_lines: int
    skipped_bytes: int
    unjudged: int
    over_top: int
    usage: Usage


@frozen
class StateRating:
    """`score` is None where the judge gave no answer. One that is not `visible` needs a screenshot."""

    state: str
    score: float | None
    present: bool
    visible: bool


def select(scope: Scope, lines: Sequence[Line], task: str, top: int) -> Selection:
    scores, usage, all_units = {}, Usage(), units(lines)
    for batch in _batches(all_units):
        questions = {f"u{unit[0].number}": Question(_needed(unit)) for unit in batch}
        screen = "\n".join(f"{line.number} {line.text}" for unit in batch for line in unit)
        judged = _ask(scope, {"task": task, "screen": screen[:_CHARACTERS_A_REQUEST]}, questions)
        scores.update(judged.odds)
        usage += judged.usage
    rated = [(scores.get(f"u{unit[0].number}", THRESHOLD), unit) for unit in all_units]
    passing = sorted((pair for pair in rated if pair[0] >= THRESHOLD), key=lambda pair: -pair[0])
    kept = [Kept(line.number, line.ref, score, line.text) for score, unit in passing[:top] for line in unit]
    skipped = _size(lines) - _size(kept)
    over_top = max(len(passing) - top, 0)
    return Selection(
        sorted(kept, key=lambda line: line.line),
        len(lines),
        skipped,
        len(rated) - len(scores),
        over_top,
        usage,
    )


def _size(lines: Sequence[Line | Kept]) -> int:
    return sum(len(line.text.encode(errors="replace")) + 1 for line in lines)


def _needed(unit: Sequence[Line]) -> str:
    place = f"line {unit[0].number}" if len(unit) == 1 else f"lines {unit[0].number} to {unit[-1].number}"
    start = excerpt(unit[0].text.strip(), 80)
    return f"Must one act on or read {place} ({start}) to do the task? Being nearby is not enough."


def _batches(all_units: Sequence[Sequence[Line]]) -> Iterator[list[Sequence[Line]]]:
    batch: list[Sequence[Line]] = []
    size = 0
    for unit in all_units:
        if batch and (len(batch) == _UNITS_A_REQUEST or size + _size(unit) > _CHARACTERS_A_REQUEST * 0.9):
            yield batch
            batch, size = [], 0
        batch.append(unit)
        size += _size(unit)
    yield batch


def find_component(lines: Sequence[Line], name: str) -> Sequence[Line]:
    """By `#N`, or the first line that holds the text. Empty if there is none."""
    for position, line in enumerate(lines):
        if name == f"#{line.number}" or (
            not name.lstrip("#").isdecimal() and name.lower() in line.text.lower()
        ):
            return subtree(lines, position)
    return ()


def rate_states(scope: Scope, lines: Sequence[Line]) -> tuple[list[StateRating], Usage]:
    questions = {
        state: Question(f"Is the component in its {state} state?")
        for state in _STATES
        if state not in _ATTENTION
    }
    questions["attention"] = Question("Which holds for the component?", _ATTENTION)
    component = "\n".join(line.text for line in lines)[:_CHARACTERS_A_REQUEST]
    judged = _ask(scope, {"component": component}, questions)
    scores = dict(judged.odds)
    if choice := judged.choices.get("attention"):
        scores.update({state: float(state == choice) for state in _ATTENTION})
    ratings = [
        StateRating(state, scores.get(state), scores.get(state, 0) >= THRESHOLD, state not in _INVISIBLE)
        for state in _STATES
    ]
    return ratings, judged.usage


def _ask(scope: Scope, state: dict[str, str], questions: dict[str, Question]) -> Judgement:
    off = Judgement(why_not="triage is switched off")
    judged = off if is_off(scope, "triage") else Judge(scope, "triage").ask(state, questions)
    if judged.why_not:
        raise TezgahError(f"no judgement: {judged.why_not}. Read the snapshot yourself.")
    return judged
