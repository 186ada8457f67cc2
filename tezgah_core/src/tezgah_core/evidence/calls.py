"""The ledger's records of tool calls."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar

from attrs import astuple, frozen

from tezgah_core.evidence.visit import digest
from tezgah_core.sdk.actions import (
    Action,
    CallMcp,
    DeleteFile,
    EditFile,
    LoadSkill,
    ReadFile,
    RunShell,
    WriteFile,
)
from tezgah_core.sdk.events import Ending, ToolCall

_NAMES = {"ApplyPatch": "patch", "RunCode": "script", "Spawn": "subagent", "Opaque": "unknown tool"}


@frozen
class CallNames:
    """`signature` is the same for every call that asks for the same thing in the same directory.

    `key` names this one call. Hosts reuse ids, so it also covers the tool and the signature.
    """

    signature: str
    key: str

    @classmethod
    def of(cls, call: ToolCall) -> CallNames:
        # Not repr(), which would spend longer on escaping a large write than the rules do on reading it.
        fields = ((type(action).__name__, *astuple(action, recurse=False)) for action in call.actions)
        asked, session = digest(*(str(value) for values in fields for value in values)), call.session
        signature = digest(str(session.cwd), asked)
        return cls(signature, digest(session.id, session.agent or "", call.id, call.tool, asked))


@frozen
class CallBegan:
    """Tagged with its key. The gate let it through; with no `CallEnded` after it, its outcome is unknown.

    `only` holds the files of an edit tool or a patch, which can change no others. `brought` holds what it
    moves in from outside the worktree.
    """

    KIND: ClassVar[str] = "call"
    tool: str
    summary: str
    signature: str
    checkpoint: int | None = None
    digest: str | None = None
    only: tuple[str, ...] = ()
    brought: tuple[str, ...] = ()


@frozen
class CallEnded:
    """Tagged with its signature. `before` and `after` are checkpoints; `digest` is the code's afterwards.

    `began` is its `CallBegan` entry. `call` is its key, and `outcome` a digest of what the host reported.
    """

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
    call: str = ""
    outcome: str = ""


class Cause(StrEnum):
    EDIT = "edit"
    """The agent's own work, which owes a check."""
    MOVE = "move"
    """git or a rollback brought other content, as `git pull` does. It stales a pass and owes nothing."""
    HOOK = "hook"
    """A commit hook formatted files. It stales nothing."""


@frozen
class Changed:
    """A call changed the worktree. `before` and `after` are code digests, where they are known."""

    KIND: ClassVar[str] = "change"
    cause: Cause
    code: tuple[str, ...]
    prose: tuple[str, ...] = ()
    before: str | None = None
    after: str | None = None

    @property
    def summary(self) -> str:
        return f"{self.cause}: {', '.join((*self.code, *self.prose))}"


@frozen
class GitStep:
    """A call ran `git commit` or `git push`. `succeeded` is None where its exit status does not say."""

    KIND: ClassVar[str] = "git"
    verb: str
    succeeded: bool | None

    @property
    def summary(self) -> str:
        ending = {True: "succeeded", False: "failed", None: "outcome unknown"}[self.succeeded]
        return f"git {self.verb}: {ending}"


def describe(call: ToolCall) -> str:
    """What the call asks for, without any content that it writes."""
    return "; ".join(map(_describe, call.actions)) or call.tool


def _describe(action: Action) -> str:
    match action:
        case RunShell(command=command):
            first, _, rest = command.strip().partition("\n")
            return f"{first} …" if "<<" in first and rest else command
        case WriteFile(path=path) | EditFile(path=path) | DeleteFile(path=path) | ReadFile(path=path):
            return f"{type(action).__name__.removesuffix('File').lower()} {path}"
        case CallMcp(server=server, tool=tool):
            return f"mcp {server} {tool}"
        case LoadSkill(name=name):
            return f"skill {name}"
    return _NAMES.get(type(action).__name__, type(action).__name__.lower())
