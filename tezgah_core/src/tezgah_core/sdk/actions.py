"""What a tool call asks for, whatever the host calls the tool. Relative paths start at the session's cwd."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen


@frozen
class RunShell:
    command: str
    cwd: Path | None = None
    env: Mapping[str, str] = field(factory=dict)


@frozen
class RunCode:
    """A script given to the host's own interpreter."""

    language: str
    code: str


@frozen
class WriteFile:
    """Replaces the whole file."""

    path: Path
    content: str


@frozen
class EditFile:
    """Puts `new` in the place of `old`, which is empty where the host does not say."""

    path: Path
    old: str
    new: str


@frozen
class DeleteFile:
    path: Path


@frozen
class ApplyPatch:
    """A unified diff or a `*** Begin Patch` envelope."""

    text: str


@frozen
class CallMcp:
    server: str
    tool: str
    arguments: Mapping[str, object] = field(factory=dict)


@frozen
class Spawn:
    """Starts a subagent."""

    kind: str = ""


@frozen
class Search:
    pattern: str


@frozen
class ReadFile:
    path: Path


@frozen
class LoadSkill:
    name: str


@frozen
class Fetch:
    """Reads a web page or searches the web."""

    target: str


@frozen
class Opaque:
    """A tool that the host plugin does not know. It may write, so it gets a checkpoint."""


Action = (
    RunShell
    | RunCode
    | WriteFile
    | EditFile
    | DeleteFile
    | ApplyPatch
    | CallMcp
    | Spawn
    | Search
    | ReadFile
    | LoadSkill
    | Fetch
    | Opaque
)
