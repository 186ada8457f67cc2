"""What a model answered and what that cost. The cost enters the ledger; the text never does."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import ClassVar

from attrs import evolve, field, frozen

from tezgah_core.advisors.failures import NoAnswerError
from tezgah_core.evidence.database import StoreError
from tezgah_core.evidence.ledger import Record
from tezgah_core.runtime.plugins import installed
from tezgah_core.runtime.visits import command_visit
from tezgah_core.settings.scope import Scope


@frozen
class Usage:
    """Each is None where the provider did not say."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    dollars: float | None = None

    def __str__(self) -> str:
        parts = (
            "" if self.input_tokens is None else f"{self.input_tokens} tokens in",
            "" if self.output_tokens is None else f"{self.output_tokens} out",
            "" if self.dollars is None else f"${self.dollars:.6f}",
        )
        return ", ".join(filter(None, parts)) or "usage not reported"

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            (self.input_tokens or 0) + (other.input_tokens or 0) or None,
            (self.output_tokens or 0) + (other.output_tokens or 0) or None,
            (self.dollars or 0) + (other.dollars or 0) or None,
        )


@frozen
class Answer:
    text: str
    model: str
    usage: Usage = field(factory=Usage)
    cut_off: bool = False
    seconds: float = 0


@frozen
class Advice:
    """A request to a model. `failure` is its class, if it failed."""

    KIND: ClassVar[str] = "advice"
    tool: str
    provider: str
    model: str
    seconds: float = 0
    usage: Usage = field(factory=Usage)
    failure: str = ""

    @property
    def summary(self) -> str:
        return (
            f"{self.tool}: {self.provider} {self.model}, {self.seconds:.1f} s, {self.failure or self.usage}"
        )


@frozen
class Judged(Advice):
    KIND: ClassVar[str] = "judge"


async def metered(scope: Scope, request: Advice, answering: Awaitable[Answer]) -> Answer:
    began = time.monotonic()
    try:
        answer = await answering
    except NoAnswerError as failure:
        enter(scope, evolve(request, seconds=round(time.monotonic() - began, 3), failure=failure.kind))
        raise
    seconds = round(time.monotonic() - began, 3)
    enter(scope, evolve(request, model=answer.model, seconds=seconds, usage=answer.usage))
    return evolve(answer, seconds=seconds)


def enter(scope: Scope, record: Record) -> None:
    # In a host's sandbox the state folder is read-only, and the answer is paid for by now.
    with suppress(StoreError, sqlite3.Error):
        command_visit(scope, installed()).add(record)
