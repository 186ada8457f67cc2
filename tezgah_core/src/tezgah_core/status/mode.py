"""Whose answer the loop is waiting on."""

from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import TurnEnd


def prompted(visit: Visit) -> None:
    pass


def stopped(visit: Visit, event: TurnEnd) -> None:
    pass
