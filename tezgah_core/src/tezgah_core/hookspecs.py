"""Every hook that a plugin can implement.

A host is a module named in the entry-point group `tezgah.hosts`. Its hooks are called on a manager that
holds it alone. Any other plugin is named in `tezgah.plugins`, and the results of all of those are collected.
Either kind sets `TEZGAH_SDK = 1` and marks its functions with `tezgah_core.sdk.hookimpl`.
"""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from tezgah_core.sdk.events import Prompt, SessionStart, ToolResult
    from tezgah_core.sdk.extensions import Band, Command, Place
    from tezgah_core.sdk.harness import Harness
    from tezgah_core.sdk.host import HostInfo
    from tezgah_core.sdk.native import Environment, Payload, Reply
    from tezgah_core.sdk.rules import Rule
    from tezgah_core.sdk.status import Redraw, Segment
    from tezgah_core.sdk.transcripts import Transcript
    from tezgah_core.sdk.wires import Finding, FollowUp, Site, Wire

hookspec = pluggy.HookspecMarker("tezgah")


# A host's life cycle


@hookspec(firstresult=True)
def arm(payload: Payload, harness: Harness) -> Reply:
    """Called when a session or subagent starts, on each prompt, and after compaction.

    Return the reply that shows the model the text from `harness.arm`.
    """


@hookspec(firstresult=True)
def gate(payload: Payload, harness: Harness) -> Reply:
    """Called before a tool runs.

    Return the reply for the verdict of `harness.gate`. On a pass, stay silent: an approval would skip the
    user's own permission prompt.
    """


@hookspec(firstresult=True)
def record(payload: Payload, harness: Harness) -> Reply:
    """Called after a tool ran, and when background work or the session ends.

    Give `harness.record` only the outcome that the host showed. Return the reply that carries its note.
    """


@hookspec(firstresult=True)
def stop(payload: Payload, harness: Harness) -> Reply:
    """Called when the agent ends its turn.

    Return the reply that continues the turn if `harness.stop` blocks, and a silent one if not.
    """


@hookspec(firstresult=True)
def render(payload: Payload, harness: Harness) -> Reply:
    """Called on each redraw of the status line. Return the line from `harness.render` in the host's form."""


# What else a host tells the core


@hookspec(firstresult=True)
def describe() -> HostInfo:
    """Called once, when the host is loaded. Return what it is and what it can do."""


@hookspec(firstresult=True)
def wiring(site: Site) -> Sequence[Wire]:
    """Called by install, uninstall and doctor. Return all that the host needs on disk, and write nothing."""


@hookspec(firstresult=True)
def follow_up(site: Site) -> FollowUp:
    """Optional. Called once the wires are written. Return those that only then can be known."""


@hookspec(firstresult=True)
def diagnose(site: Site) -> Sequence[Finding]:
    """Optional. Called by doctor. Return each setting of the host that keeps intact wiring from running."""


@hookspec(firstresult=True)
def transcripts(env: Environment) -> Iterable[Transcript]:
    """Optional. Called by audit and taste. Return the past sessions that the host keeps on disk."""


# Other plugins


@hookspec
def rules() -> Sequence[Rule[Any]]:
    """Called once, before the first call is gated. Return gate rules."""


@hookspec
def checks() -> Sequence[Path]:
    """Called once, before the first shell call is recorded. Return TOML tables that describe runners."""


@hookspec
def commands() -> Sequence[Command]:
    """Called when the command line starts. Return subcommands."""


@hookspec
def bands(event: SessionStart | Prompt, place: Place) -> Sequence[Band]:
    """Called whenever a top-level session is armed. Return text to add to the contract."""


@hookspec
def segments(event: Redraw, place: Place) -> Sequence[Segment]:
    """Called on each redraw, so never wait. Return elements for the status line."""


@hookspec
def recorded(result: ToolResult, place: Place) -> str | None:
    """Called after a result entered the ledger. Return a note for the model, or None."""
