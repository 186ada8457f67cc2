"""Enters tool calls, their checkpoints and their checks in the ledger."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import Reading
from tezgah_core.sdk.events import JobEnd, ToolCall, ToolResult


def prepare(visit: Visit) -> None:
    """At session start and on each prompt: has the tree's checkpoint taken in the background."""


def begin(visit: Visit, call: ToolCall, reading: Reading) -> None:
    """The gate let the call through."""


def finish(visit: Visit, result: ToolResult, reading: Reading) -> bool:
    """False if this result was entered before."""
    return True


def finish_job(visit: Visit, event: JobEnd) -> None:
    """Background work ended."""
