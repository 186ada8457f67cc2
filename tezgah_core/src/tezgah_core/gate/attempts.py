"""Tells a hook that is being retried from a call that the agent makes again."""

from __future__ import annotations

import time

from tezgah_core.evidence.calls import CallEnded, CallNames
from tezgah_core.evidence.visit import Visit, digest
from tezgah_core.sdk.events import ToolCall

# Hosts reuse call ids, so the same id is the same call only for as long as a retry can take.
RETRY_SECONDS = 3.0


class Attempt:
    """This one passage of a call through the gate."""

    def __init__(self, visit: Visit, call: ToolCall) -> None:
        self._visit = visit
        self._has_id = bool(call.id)
        self._request = digest(visit.request) if visit.request else ""
        self.names = CallNames.of(call)

    def stamp(self) -> str:
        return f"{self._request} {self.names.key} {self._visit.origin.turn} {time.time()}"

    def repeats(self, stamp: str | None) -> bool:
        """Whether `stamp` was made by an earlier try of this very attempt."""
        if not stamp:
            return False
        request, key, turn, when = stamp.split(" ")
        if key != self.names.key:
            return False
        if request and request == self._request:
            return True
        if (
            not self._has_id
            or int(turn) != self._visit.origin.turn
            or time.time() - float(when) > RETRY_SECONDS
        ):
            return False
        ended = self._visit.ledger.latest(CallEnded, session=self._visit.origin.session)
        return not (ended and ended.time >= float(when))
