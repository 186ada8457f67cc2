"""The ledger's records of tool calls."""

from __future__ import annotations

from typing import ClassVar

from attrs import frozen

from tezgah_core.evidence.visit import digest
from tezgah_core.sdk.events import Ending, ToolCall


@frozen
class CallNames:
    """`signature` is the same for every call that asks for the same thing in the same directory.

    `key` names this one call. Hosts reuse ids, so it also covers the tool and the signature.
    """

    signature: str
    key: str

    @classmethod
    def of(cls, call: ToolCall) -> CallNames:
        signature = digest(str(call.session.cwd), repr(call.actions))
        session = call.session
        return cls(signature, digest(session.id, session.agent or "", call.id, call.tool, repr(call.actions)))


@frozen
class CallBegan:
    """The gate let a call through. With no `CallEnded` after it, its outcome is unknown."""

    KIND: ClassVar[str] = "call"
    tool: str
    summary: str
    signature: str
    checkpoint: int | None = None


@frozen
class CallEnded:
    """Tagged with its signature. `before` and `after` are checkpoints; `digest` is the code's afterwards."""

    KIND: ClassVar[str] = "result"
    tool: str
    summary: str
    ending: Ending
    exit_code: int | None = None
    began: int | None = None
    before: int | None = None
    after: int | None = None
    digest: str | None = None
    changed_code: bool = False
