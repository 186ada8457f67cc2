"""The marks for the contract's rules and tools: off, ready, or used in this session."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from attrs import frozen

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.actions import Action, CallMcp, LoadSkill, ReadFile, Spawn
from tezgah_core.sdk.effects import Run
from tezgah_core.sdk.status import Segment, Tone
from tezgah_core.settings.features import Availability, feature_state

_USED = "used"


@frozen
class Mark:
    """It counts as used once the session loads its `skill` or runs one of its tezgah `commands`."""

    key: str
    icon: str
    group: str
    skill: str = ""
    commands: tuple[str, ...] = ()


# Each icon is one cell wide, and none is drawn as an emoji.
MARKS = (
    Mark("pony", "✂", "rules", skill="ponytail"),
    Mark("exec", "▶", "rules"),
    Mark("adhd", "◎", "rules", skill="i-have-adhd"),
    Mark("consult", "⚖", "tools", commands=("consult",)),
    Mark("research", "⚗", "tools", commands=("research",)),
    Mark("graph", "⌬", "tools"),
    Mark("orch", "⎇", "tools"),
    Mark("judge", "⚑", "tools", commands=("route", "triage", "docs")),
)
# A missing code graph is for `idx` to report, and research lines work without `orx`.
_NEED_NO_TOOL = ("graph", "research")
_TONES = {"✓": Tone.GOOD, "○": Tone.WAITING, "✗": Tone.BAD, "": Tone.DIM}


def marks(visit: Visit) -> Iterator[Segment]:
    used = {"exec", *(visit.recall(_USED) or "").split()}
    for mark in MARKS:
        state = feature_state(visit.scope, mark.key)
        if state is not Availability.OFF and mark.key in used:
            glyph = "✓"
        elif state is Availability.OFF or (state is Availability.MISSING and mark.key not in _NEED_NO_TOOL):
            glyph = "✗"
        else:
            glyph = "○" if _observable(visit, mark) else ""
        yield _segment(mark, glyph)


def _observable(visit: Visit, mark: Mark) -> bool:
    return bool(visit.origin.session) and (not mark.skill or visit.host is None or visit.host.sees_skills)


@cache
def _segment(mark: Mark, glyph: str) -> Segment:
    priority = 20 if mark.group == "rules" else 15
    return Segment(mark.key, mark.key + glyph, _TONES[glyph], mark.icon + glyph, priority, mark.group)


def note_use(visit: Visit, actions: Iterable[Action], runs: Iterable[Run]) -> None:
    earned = {key for action in actions for key in _earned_by(action)}
    earned.update(key for run in runs for key in _earned_by_run(run))
    if earned:
        with visit.ledger.transaction():
            visit.remember(_USED, " ".join(sorted(earned.union((visit.recall(_USED) or "").split()))))


def _earned_by(action: Action) -> list[str]:
    match action:
        case Spawn():
            return ["orch"]
        case CallMcp(server=server) if "codegraph" in server:
            return ["graph"]
        case LoadSkill(name=name):
            return _earned_by_skill(name.rpartition(":")[2])
        case ReadFile(path=path) if path.name == "SKILL.md":
            return _earned_by_skill(path.parent.name)
    return []


def _earned_by_skill(name: str) -> list[str]:
    return [mark.key for mark in MARKS if mark.skill and mark.skill == name.removeprefix("tezgah-")]


def _earned_by_run(run: Run) -> list[str]:
    if run.program == "tezgah" and run.arguments and "--help" not in run.arguments:
        return [mark.key for mark in MARKS if run.arguments[0] in mark.commands]
    return {"codegraph": ["graph"], "orx": ["research"]}.get(run.program, [])
