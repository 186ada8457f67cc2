"""The ledger's record of a judged reply. The reply's own words are never in it."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar

from attrs import frozen

from tezgah_core.stop.shape import Flaw
from tezgah_core.stop.support import Ruling
from tezgah_core.stop.wording import claimed


class Answer(StrEnum):
    ACCEPTED = "accepted"
    BLOCKED = "blocked"
    REPORTED = "reported"
    """It was not supported, and the turn ended with a word to the user."""


@frozen
class ReplyJudged:
    """`reason` is what was sent back or told. `final` is false for text that may have been commentary."""

    KIND: ClassVar[str] = "stop"
    answer: Answer
    rulings: tuple[Ruling, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    reason: str = ""
    final: bool = True

    @property
    def summary(self) -> str:
        rulings = (
            f"{'changed code' if ruling.implied else claimed(ruling.claim)} ({ruling.standing})"
            for ruling in self.rulings
        )
        return f"{self.answer}: {', '.join((*rulings, *self.flaws)) or 'no claim'}"
