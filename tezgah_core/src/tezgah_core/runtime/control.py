"""Asks a running worker how it is, or to stop."""

from __future__ import annotations

import json
import sys

from attrs import frozen

from tezgah_core.runtime.address import worker_address
from tezgah_core.runtime.protocol import CONTROL
from tezgah_core.sdk.codec import structure
from tezgah_core.settings.places import Places


@frozen
class WorkerState:
    pid: int
    started: float
    served: int


def worker_state(places: Places) -> WorkerState | None:
    return _order(places, "status")


def stop_worker(places: Places) -> WorkerState | None:
    """It finishes the calls that it has begun. Returns its last state, or None if none was running."""
    return _order(places, "stop")


def _order(places: Places, order: str) -> WorkerState | None:
    if sys.platform == "win32":
        return None
    from tezgah_core.runtime.clients.command import ask

    try:
        reply = ask(worker_address(str(places.state)), [f"{CONTROL} {order}".encode(), b"", b""], b"")
    except OSError:
        return None
    return structure(json.loads(reply), WorkerState) if reply else None
