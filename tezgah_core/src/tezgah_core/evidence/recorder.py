"""Enters tool calls, their checkpoints and their checks in the ledger."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

from attrs import evolve

from tezgah_core.evidence.calls import CallBegan, CallEnded, CallNames, describe
from tezgah_core.evidence.ledger import Entry
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import Reading
from tezgah_core.sdk.events import JobEnd, Outcome, ToolCall, ToolResult

if TYPE_CHECKING:
    from tezgah_core.evidence.checkpoints.api import Checkpoint

WAIT_SECONDS = 2.0
_PARALLEL_CALLS = 4


def prepare(visit: Visit) -> None:
    """At session start and on each prompt: has the tree's checkpoint taken in the background."""
    from tezgah_core.evidence.checkpoints.api import refresh

    if visit.durable and not visit.dry:
        refresh(visit.scope)


def begin(visit: Visit, call: ToolCall, reading: Reading) -> None:
    """The gate let the call through."""
    names = CallNames.of(call)
    checkpoint = _checkpoint(visit, reading)
    record = CallBegan(call.tool, describe(call), names.signature)
    if checkpoint:
        outside = (move for move in reading.removals if not move.path.is_relative_to(visit.root))
        brought = tuple(str(move.moved_to) for move in outside if move.moved_to)
        record = evolve(
            record, checkpoint=checkpoint.id, digest=checkpoint.digest, only=_only(reading), brought=brought
        )
    # Until a result comes, the same call on the same tree is a retry. After one, it is a reused id.
    ended = _last_result(visit, names) if visit.ledger.latest(CallBegan, tag=names.key) else None
    key = f"{names.key} {ended.id if ended else 0} {record.checkpoint} {visit.origin.turn}"
    visit.add(record, tag=names.key, key=key)


def finish(visit: Visit, result: ToolResult, reading: Reading) -> bool:
    """False if this result was entered before."""
    call, outcome = result.call, result.outcome
    names, fingerprint = CallNames.of(call), _fingerprint(outcome)
    began = visit.ledger.latest(CallBegan, tag=names.key)
    ended = _last_result(visit, names)
    repeats = ended is not None and ended.record.outcome == fingerprint
    if began and ended and ended.id > began.id:
        if repeats:
            return False
        began = None
    after = _checkpoint(visit, reading)
    record = CallEnded(
        call.tool,
        describe(call),
        outcome.ending,
        outcome.exit_code,
        began.id if began else None,
        began.record.checkpoint if began else None,
        after.id if after else None,
        after.digest if after else None,
        call=names.key,
        outcome=fingerprint,
    )
    # With no gate hook to tell calls apart, only a new turn or another tree makes it a new one.
    if (
        ended
        and repeats
        and not began
        and (ended.origin.turn, ended.record.after) == (visit.origin.turn, record.after)
    ):
        return False
    key = f"{names.key} {began.id if began else visit.request or (ended.id if ended else 0)}"
    if reading.read_only or not visit.durable:
        return bool(visit.add(record, tag=names.signature, key=key))

    from tezgah_core.evidence.consequences import consequences

    found = consequences(visit, result, reading, began.record if began else None, after)
    with visit.ledger.transaction():
        if not visit.add(evolve(record, changed_code=found.changed_code), tag=names.signature, key=key):
            return False
        found.enter(visit)
    return True


def finish_job(visit: Visit, event: JobEnd) -> None:
    """Background work ended."""
    from tezgah_core.evidence.jobs import end_job

    end_job(visit, event)


def _checkpoint(visit: Visit, reading: Reading) -> Checkpoint | None:
    if reading.read_only or visit.dry or not visit.durable:
        return None
    from tezgah_core.evidence.changes import named_paths
    from tezgah_core.evidence.checkpoints.api import take

    return take(visit, named=named_paths(reading), wait=WAIT_SECONDS)


def _only(reading: Reading) -> tuple[str, ...]:
    from tezgah_core.evidence.changes import named_paths

    return tuple(map(str, named_paths(reading))) if reading.complete and not reading.runs else ()


def _last_result(visit: Visit, names: CallNames) -> Entry[CallEnded] | None:
    entries = visit.ledger.find(CallEnded, tag=names.signature, limit=_PARALLEL_CALLS)
    return next((entry for entry in entries if entry.record.call == names.key), None)


def _fingerprint(outcome: Outcome) -> str:
    tail = outcome.output[-4_096:].encode(errors="replace")
    return f"{outcome.ending} {outcome.exit_code} {len(outcome.output)} {zlib.crc32(tail)}"
