"""What this package adds through the collecting hook specs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit
    from tezgah_core.sdk.events import Prompt, SessionStart, ToolResult
    from tezgah_core.sdk.extensions import Band
    from tezgah_core.sdk.status import Segment

TEZGAH_SDK = 1


@hookimpl
def bands(event: SessionStart | Prompt, place: Visit) -> list[Band]:
    from tezgah_core.sdk.events import Prompt
    from tezgah_core.workspace.briefing import prompt_bands, start_bands

    return prompt_bands(place, event.text) if isinstance(event, Prompt) else start_bands(place)


@hookimpl
def segments(place: Visit) -> list[Segment]:
    from tezgah_core.workspace.elements import workspace_segments

    return list(workspace_segments(place.scope))


@hookimpl
def recorded(result: ToolResult, place: Visit) -> str | None:
    from tezgah_core.workspace.task import active_task

    if not (task := active_task(place.scope)):
        return None
    from tezgah_core.workspace.strays import note_strays

    return note_strays(place, result.call, task)
