"""The ledger's records of what the gate objected to, and of what the user then let through."""

from __future__ import annotations

from typing import ClassVar

from attrs import frozen

from tezgah_core.evidence.ledger import Entry, Ledger
from tezgah_core.sdk.verdicts import Decision

_QUEUE_LIMIT = 200


@frozen
class Refusal:
    """A rule denied a call, or asked about it. `summary` is the call. Tagged with its `code`, if it has one.

    `held` says that it was an `ask` that nobody could be asked, so that it waits for a grant.
    """

    KIND: ClassVar[str] = "deny"
    rule: str
    decision: Decision
    summary: str
    code: str = ""
    reason: str = ""
    held: bool = False


@frozen
class Granted:
    """The user let one refused call run. Tagged with its `code`."""

    KIND: ClassVar[str] = "grant"
    code: str
    summary: str


def held_calls(ledger: Ledger, session: str | None) -> list[Entry[Refusal]]:
    """The calls that still wait for the user, newest first and each once. None means every session's."""
    newest: dict[str, Entry[Refusal]] = {}
    for entry in ledger.find(Refusal, session=session, limit=_QUEUE_LIMIT):
        if entry.record.held:
            newest.setdefault(entry.record.code, entry)
    return [entry for code, entry in newest.items() if not ledger.latest(Granted, tag=code, after=entry.id)]
