"""What a host wants on disk. It only describes; the core shows the plan, backs up, writes and undoes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from attrs import field, frozen

from tezgah_core.sdk.kit import Kit
from tezgah_core.sdk.native import Environment, Spec


@frozen
class FileWire:
    """A file that is tezgah's alone. Someone else's file at that path is never overwritten."""

    path: Path
    content: bytes


@frozen
class LinkWire:
    """A symbolic link, or a copy where links fail."""

    path: Path
    target: Path


@frozen
class JsonKeyWire:
    """Sets one key of a shared JSON or JSONC file. Uninstall restores the value that it replaced.

    With `status_command`, the replaced value is the user's own status line: the core keeps its `command`
    for `Harness.run_previous_status`. With `default`, a value that is already there is left alone, and a
    plain one at the top, such as a format's version, stays for as long as the file holds anything else.
    """

    path: Path
    key: tuple[str, ...]
    value: object
    status_command: bool = False
    default: bool = False


@frozen
class JsonItemWire:
    """Appends to a list in a shared JSON or JSONC file. An item with `marker` in a string is ours."""

    path: Path
    key: tuple[str, ...]
    value: object
    marker: str


@frozen
class EditWire:
    """Edits a shared file of any other format, through two pure functions. A missing file is `b""`.

    `apply` must change nothing the second time. `revert` removes our entries and keeps the rest. Either
    raises `ValueError`, naming the line, for a file that does not parse.
    """

    path: Path
    apply: Callable[[bytes], bytes]
    revert: Callable[[bytes], bytes]


Wire = FileWire | LinkWire | JsonKeyWire | JsonItemWire | EditWire


@frozen
class Site:
    """The machine that a host is wired on, and the user's choices.

    `commands` holds the shell command for each spec; it stays the same across upgrades, and contains
    `marker`. `javascript_client` is ES module source that defines `askTezgah(spec, payload)`: put it at
    the top of a plugin file. `consent` is the user's yes to a second phase, such as trusting hooks.
    `hosts` names every host that is wired, since some read each other's folders. `project` is the
    folder that the user is in, whose own settings `diagnose` may read.
    """

    env: Environment
    commands: Mapping[Spec, str]
    marker: str
    javascript_client: str
    kit: Kit = field(factory=Kit)
    hosts: tuple[str, ...] = ()
    status_line: bool = True
    forbids_attribution: bool = True
    consent: bool = False
    project: Path | None = None


@frozen
class Finding:
    """Something that keeps a host from calling tezgah, and the step that mends it."""

    problem: str
    fix: str


@frozen
class FollowUp:
    """A second phase: more wires, and whatever the user has to know."""

    wires: tuple[Wire, ...] = ()
    findings: tuple[Finding, ...] = ()
