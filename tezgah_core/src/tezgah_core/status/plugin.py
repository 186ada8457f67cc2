"""Tells the agent the mode, and learns from its calls what the line should show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit
    from tezgah_core.sdk.events import Prompt, SessionStart, ToolResult
    from tezgah_core.sdk.extensions import Band

TEZGAH_SDK = 1

_WATCHED = ("tezgah", "codegraph", "orx")


@hookimpl
def bands(event: SessionStart | Prompt, place: Visit) -> list[Band]:
    from tezgah_core.sdk.events import SessionStart
    from tezgah_core.sdk.extensions import Band
    from tezgah_core.status.mode import briefing
    from tezgah_core.status.settings import load_choices

    if problem := load_choices(place.scope.config).problem:
        place.tell(problem)
    text = briefing(place, starting=isinstance(event, SessionStart))
    return [Band("mode", text, priority=70)] if text else []


@hookimpl
def recorded(result: ToolResult, place: Visit) -> None:
    from tezgah_core.sdk.actions import RunShell
    from tezgah_core.shell.reader import read_call
    from tezgah_core.status.marks import note_use
    from tezgah_core.status.mode import note_agent_choice

    call = result.call
    commands = (action.command for action in call.actions if isinstance(action, RunShell))
    watched = any(name in command for command in commands for name in _WATCHED)
    runs = read_call(call, place.env).runs if watched else []
    note_use(place, call.actions, runs)
    note_agent_choice(place, runs)
