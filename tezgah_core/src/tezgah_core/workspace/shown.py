"""What a session has been shown since its context was last emptied."""

from __future__ import annotations

import json

from tezgah_core.evidence.visit import Visit, digest

_KEY = "contract:shown"


def is_fresh(visit: Visit, text: str) -> bool:
    """True the first time, and through the rest of that turn, so that a retried hook gets the same answer."""
    shown, name = json.loads(visit.recall(_KEY) or "{}"), digest(text)[:8]
    if name not in shown:
        visit.remember(_KEY, json.dumps({**shown, name: visit.origin.turn}))
    return bool(shown.get(name, visit.origin.turn) == visit.origin.turn)


def forget_shown(visit: Visit) -> None:
    visit.remember(_KEY, None)
