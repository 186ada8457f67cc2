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


C = TypeVar("C", bound=Case)


@frozen
class Rule(Generic[C]):
    """`check` returns None to pass. The rule turns off by its `name`, and with `switch` if it has one."""

    name: str
    summary: str
    check: Callable[[C], Verdict | None]
    switch: str | None = None
