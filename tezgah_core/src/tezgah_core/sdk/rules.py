"""Gate rules, as a plugin writes them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from attrs import frozen

from tezgah_core.sdk.extensions import Place

if TYPE_CHECKING:
    from tezgah_core.sdk.effects import Reading
    from tezgah_core.sdk.events import ToolCall
    from tezgah_core.sdk.verdicts import Verdict


class Case(Place, Protocol):
    """One call before the gate."""

    @property
    def call(self) -> ToolCall: ...

    @property
    def reading(self) -> Reading: ...

    def first_time(self, subject: str) -> bool:
        """For a rule that speaks once in a session: true until its verdict on `subject` has been shown."""


C = TypeVar("C", bound=Case)


@frozen
class Rule(Generic[C]):
    """`check` returns None to pass; the gate fills in the verdict's `rule`.

    The rule turns off by its `name`, and with `switch` if it has one. `answer` is for `tezgah rules`.
    Unless `grantable`, the user cannot let a refused call through with a code.
    """

    name: str
    summary: str
    check: Callable[[C], Verdict | None]
    switch: str | None = None
    answer: str = "deny"
    grantable: bool = True
