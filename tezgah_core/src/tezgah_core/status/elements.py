"""The line's elements that tell of the repository and the session."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from attrs import evolve

from tezgah_core.evidence.checkpoints import api as checkpoints
from tezgah_core.evidence.checks.model import CheckRun
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.standing import State, TreeState, tree_state
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.status import Redraw, Segment, Tone
from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.text import printable
from tezgah_core.status.drawing import ESSENTIAL, shorten
from tezgah_core.status.mode import Mode, current_mode

_ROLE_COLOURS = {Mode.FACILITATOR: ("#ffffff", "#1d5fa8"), Mode.PRODUCT_THINKER: ("#ffffff", "#8a2f8f")}
_TONES = {
    State.PASSED: Tone.GOOD,
    State.STALE: Tone.WAITING,
    State.FAILING: Tone.BAD,
    State.UNCHECKED: Tone.DIM,
}
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_NAME_LIMIT = 80
_SHORT_NAME_CELLS = 20
_NEARLY_SPENT = 80
_COMMAND_WAIT_SECONDS = 10


def badge(visit: Visit, colours: tuple[str, str]) -> Segment:
    mode = current_mode(visit).mode
    return Segment(
        "badge", mode.badge, Tone.BADGE, priority=ESSENTIAL, colours=_ROLE_COLOURS.get(mode, colours)
    )


def activity(visit: Visit, event: Redraw) -> Iterator[Segment]:
    if event.frame is None or visit.env.get("TEZGAH_STATUS_ANIMATE") == "0":
        return
    spinner = _SPINNER[event.frame % len(_SPINNER)]
    words = (spinner, _shown(event.tool or "thinking"), "" if event.seconds is None else f"{event.seconds}s")
    yield Segment("activity", " ".join(filter(None, words)), short=spinner, priority=80)


def evidence(visit: Visit) -> Segment:
    """A command waits to see the tree as it is; a host's redraw reads the last checkpoint."""
    found = TreeState(State.UNCHECKED)
    # Until a check has run, no change to the tree could alter the mark.
    if visit.ledger.latest(CheckRun, worktree=visit.origin.worktree):
        if visit.request:
            found = tree_state(visit, checkpoints.latest(visit.scope))
            checkpoints.refresh(visit.scope)
        else:
            found = tree_state(visit, checkpoints.take(evolve(visit, dry=False), wait=_COMMAND_WAIT_SECONDS))
    text = f"{found.state} {found.count}" if found.count else found.state.value
    return Segment("evidence", text, _TONES[found.state], priority=90)


def location(visit: Visit) -> Iterator[Segment]:
    yield _named("repository", visit.root.name or str(visit.root), priority=60)
    if visit.scope.worktree and (branch := _branch(visit.scope.worktree.git_dir / "HEAD")):
        yield _named("branch", branch, priority=65)


def usage(event: Redraw) -> Iterator[Segment]:
    if event.model:
        yield _named("model", event.model, priority=40)
    figures = (
        ("context", "ctx", event.context_percent, 55),
        ("five_hour", "5h", event.five_hour_percent, 35),
        ("seven_day", "7d", event.seven_day_percent, 30),
    )
    for key, label, percent, priority in figures:
        if percent is not None and math.isfinite(percent):
            tone = Tone.WAITING if percent >= _NEARLY_SPENT else Tone.PLAIN
            yield Segment(key, f"{label} {percent:.0f}%", tone, priority=priority)


@until_changed
def _branch(head: Path) -> str:
    text = read_text(head).strip()
    if not text.startswith("ref:"):
        return text[:7]
    name = text.removeprefix("ref:").strip().removeprefix("refs/heads/")
    # A reftable repository keeps only this placeholder in the file.
    return "" if name == ".invalid" else name


@lru_cache(maxsize=64)
def _named(key: str, name: str, *, priority: int) -> Segment:
    text = _shown(name)
    return Segment(key, text, short=shorten(text, _SHORT_NAME_CELLS), priority=priority)


def _shown(name: str) -> str:
    return printable(excerpt(name, _NAME_LIMIT))
