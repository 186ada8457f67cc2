"""The harness's answers. Each may carry a `notice`, which is for the user and not for the model."""

from __future__ import annotations

from enum import StrEnum

from attrs import frozen


@frozen
class Context:
    """Text for the model, from `arm` and `record`. Empty means say nothing."""

    text: str = ""
    notice: str = ""


class Decision(StrEnum):
    PASS = "pass"
    NOTE = "note"
    """The call runs, and the model is shown the reason."""
    ASK = "ask"
    """The user decides. Given only to a host that says it can prompt."""
    DENY = "deny"


@frozen
class Verdict:
    """The gate's answer. A pass is no approval: the host's own permission prompt must still appear."""

    decision: Decision = Decision.PASS
    reason: str = ""
    rule: str = ""
    notice: str = ""

    @property
    def passes(self) -> bool:
        return self.decision in (Decision.PASS, Decision.NOTE)


@frozen
class StopVerdict:
    """A `reason` sends the turn back to the model."""

    reason: str = ""
    notice: str = ""

    @property
    def blocks(self) -> bool:
        return bool(self.reason)
