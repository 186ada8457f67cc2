"""Whose answer the loop is waiting on. It is kept for each worktree, and the badge shows it."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum

from attrs import frozen

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import Run
from tezgah_core.sdk.events import TurnEnd

_KEY = "mode"
_CLOSERS = " \t\r\n*_`\"'”’)]"


class Mode(StrEnum):
    MANAGED = "managed"
    FACILITATOR = "facilitator"
    PRODUCT_THINKER = "product-thinker"

    @property
    def badge(self) -> str:
        return "tezgah" if self is Mode.MANAGED else f"waiting: {self.replace('-', ' ')}"


@frozen
class ModeState:
    """`session` is the one whose agent set it, or left the wait; it is empty when the person did."""

    mode: Mode = Mode.MANAGED
    session: str = ""


def current_mode(visit: Visit) -> ModeState:
    mode, _, session = (visit.ledger.recall(visit.origin.worktree, _KEY) or Mode.MANAGED).partition(" ")
    return ModeState(Mode(mode), session)


def set_mode(visit: Visit, state: ModeState) -> None:
    value = None if state.mode is Mode.MANAGED else f"{state.mode} {state.session}"
    visit.ledger.remember(visit.origin.worktree, _KEY, value)


def briefing(visit: Visit, *, starting: bool) -> str:
    """The whole rule when a session starts; on a prompt, only a mode that the agent may not know."""
    mode = current_mode(visit).mode
    changed = mode != (visit.recall(_KEY) or Mode.MANAGED)
    if changed:
        visit.remember(_KEY, mode)
    if starting:
        return (
            f"Mode: {mode}. Before you stop for a verdict, run `tezgah mode facilitator` (how to proceed) "
            "or `tezgah mode product-thinker` (what to build)."
        )
    return f"Mode: {mode}." if changed or mode is not Mode.MANAGED else ""


def note_agent_choice(visit: Visit, runs: Iterable[Run]) -> None:
    """The command cannot tell who typed it, but a recorded call was the agent's."""
    for run in runs:
        if run.program == "tezgah" and run.arguments[:1] == ("mode",):
            mode = current_mode(visit).mode
            if mode in run.arguments:
                set_mode(visit, ModeState(mode, visit.origin.session))


def prompted(visit: Visit) -> None:
    """A real prompt is the answer that was waited for. The hat that the person put on stays on."""
    if current_mode(visit).session:
        set_mode(visit, ModeState())


def stopped(visit: Visit, event: TurnEnd) -> None:
    """Notes a wait that the agent forgot to set, and names it where the host has no status line."""
    state = current_mode(visit)
    if state.mode is Mode.MANAGED and (ends_on_question(event.reply or "") or _holds_a_call(visit)):
        state = ModeState(Mode.FACILITATOR, visit.origin.session)
        set_mode(visit, state)
    owed = state.mode is not Mode.MANAGED and visit.host and not visit.host.draws_status
    if owed and visit.recall("wait named") != str(visit.origin.turn):
        visit.remember("wait named", str(visit.origin.turn))
        visit.notices.append(state.mode.badge)


def ends_on_question(reply: str) -> bool:
    """The last paragraph asks something, or the last one before a closing list of options does."""
    for line in reversed(reply[-4_000:].strip().splitlines()):
        text = line.rstrip(_CLOSERS)
        if text.endswith(("?", "？")):
            return True
        first = text.lstrip().partition(" ")[0]
        is_option = first in ("-", "*", "•") or (len(first) <= 3 and first.endswith((".", ")")))
        if line.strip() and not is_option:
            return False
    return False


def _holds_a_call(visit: Visit) -> bool:
    from tezgah_core.evidence.refusals import held_calls

    return any(entry.id > visit.origin.turn for entry in held_calls(visit.ledger, visit.origin.session))
