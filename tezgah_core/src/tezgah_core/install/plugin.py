"""Tells the user of drift in the wiring, and adds the version to the status line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit
    from tezgah_core.sdk.events import Prompt, SessionStart
    from tezgah_core.sdk.extensions import Band
    from tezgah_core.sdk.status import Segment

TEZGAH_SDK = 1


@hookimpl
def bands(event: SessionStart | Prompt, place: Visit) -> list[Band]:
    from tezgah_core.sdk.events import SessionStart
    from tezgah_core.sdk.extensions import Band

    if not isinstance(event, SessionStart):
        return []
    from tezgah_core.install.drift import drifts

    found = ", ".join(f"{drift.path} ({drift.host or 'all hosts'})" for drift in drifts(place.scope.places))
    notice = f"drift: the wiring has changed since the install, in {found}. Run `tezgah doctor`."
    return [Band("drift", notice=notice)] if found else []


@hookimpl
def segments(place: Visit) -> list[Segment]:
    from tezgah_core.install.drift import drifts
    from tezgah_core.install.notice import current_version, newer_release
    from tezgah_core.sdk.status import Segment, Tone

    shown = [Segment("version", f"v{current_version()}", Tone.DIM, priority=5, group="version")]
    if newer := newer_release(place.scope):
        shown.append(Segment("update", f"↑{newer}", Tone.WAITING, priority=10, group="version"))
    if drifts(place.scope.places):
        shown.append(Segment("drift", "drift✗", Tone.BAD, group="faults"))
    return shown
