"""Judges the reply that ends a turn."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import TurnEnd
from tezgah_core.sdk.verdicts import StopVerdict


def judge(visit: Visit, event: TurnEnd) -> StopVerdict:
    return StopVerdict()


def is_own_reason(visit: Visit, text: str) -> bool:
    """Whether a prompt is only this turn's block coming back."""
    return False
