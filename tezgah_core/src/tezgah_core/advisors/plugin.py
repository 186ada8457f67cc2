"""The advisors' two opt-in parts that ride on hooks: the skill hint and taste capture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit
    from tezgah_core.sdk.events import Prompt, SessionStart, ToolResult
    from tezgah_core.sdk.extensions import Band

TEZGAH_SDK = 1


@hookimpl
def bands(event: SessionStart | Prompt, place: Visit) -> list[Band]:
    from tezgah_core.sdk.events import Prompt
    from tezgah_core.sdk.extensions import Band
    from tezgah_core.settings.switches import is_off

    if not isinstance(event, Prompt):
        return []
    if not is_off(place.scope, "taste"):
        from tezgah_core.advisors.taste.capture import capture_prompt

        capture_prompt(place, event)
    if is_off(place.scope, "skill-suggest"):
        return []
    from tezgah_core.advisors.hint import skill_hint

    return [Band("skill hint", text, priority=10)] if (text := skill_hint(place, event.text)) else []


@hookimpl
def recorded(result: ToolResult, place: Visit) -> None:
    from tezgah_core.settings.switches import is_off

    if not is_off(place.scope, "taste"):
        from tezgah_core.advisors.taste.capture import capture_edits

        capture_edits(place, result)
