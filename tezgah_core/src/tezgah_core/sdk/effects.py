"""What a tool call would do. Shell text, edit tools, patches and MCP calls all become these."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from attrs import field, frozen

UNKNOWN = "\ufffc"
"""Stands in a word, path or text for the part that only running the call would show."""


class Glob(str):
    """An argument with an unquoted wildcard. In `pattern`, the characters that were quoted are escaped."""

    pattern: str


class Status(StrEnum):
    """What the call's exit status says about one program in it."""

    OWN = "own"
    """Exit 0 proves that it succeeded: it is last, or only `&&` follows, or `set -e` or pipefail hold."""
    PIPED = "piped"
    """A later stage of its pipeline sets the status."""
    LOST = "lost"
    """A later command sets the status, as in `check; echo $?`, or it is a condition or may not have run."""
    SWALLOWED = "swallowed"
    """Its failure is turned into success on purpose: `|| true`, `|| echo ok`, `; exit 0`."""
    DETACHED = "detached"
    """It was sent to the background with `&`."""


@frozen
class Run:
    """A program, with wrappers such as `sudo`, `timeout` and `uv run` taken off and named in `wrappers`.

    `program` is the bare name and `path` the word as typed. `env` holds only what the call itself set.
    `remote` is true inside a container or on another machine, where its paths are not this machine's:
    such a run has no Write or Remove. `fed_by` is the program whose output it reads, or whose output
    `xargs` or `find -exec` makes its operands. For git, `cwd` is the folder after every `-C`.
    `stdin_file` is the file after a `<`.
    """

    program: str
    arguments: tuple[str, ...]
    cwd: Path
    path: str = ""
    env: Mapping[str, str] = field(factory=dict)
    stdin: str | None = None
    wrappers: tuple[str, ...] = ()
    remote: bool = False
    status: Status = Status.OWN
    fed_by: Run | None = field(default=None, eq=False, repr=False)
    stdin_file: Path | None = None


@frozen
class Write:
    """A file is created or changed. `text` is what goes in, where known; `replaces` is what it replaces.

    `whole` says that the former content is lost. `source` is the file that a copy or move takes it from;
    `path` may then be a folder that receives it. `mode` is set, as typed, when only permissions change.
    `pattern` is the absolute glob when the path has unquoted wildcards.
    """

    path: Path
    text: str | None = None
    replaces: str | None = None
    whole: bool = False
    source: Path | None = None
    mode: str | None = None
    pattern: str | None = None


@frozen
class Remove:
    """A path is deleted, or moved away to `moved_to`.

    `pattern` is the absolute glob when the path has unquoted wildcards. What `find` selects under a folder
    is `FOLDER/UNKNOWN`, and `names` holds the `-name` patterns that every selected path matches one of.
    """

    path: Path
    recursive: bool = False
    moved_to: Path | None = None
    pattern: str | None = None
    names: tuple[str, ...] = ()


Effect = Run | Write | Remove


@frozen
class Reading:
    """A call's effects in order, with absolute paths. `read_only` means that it surely writes nothing.

    `complete` is false when a part could not be read. `over_limit` says which of the reader's limits the
    call passed and what to do instead; the gate refuses such a call.
    """

    effects: tuple[Effect, ...] = ()
    read_only: bool = False
    complete: bool = True
    over_limit: str | None = None

    @property
    def runs(self) -> list[Run]:
        return [effect for effect in self.effects if isinstance(effect, Run)]

    @property
    def writes(self) -> list[Write]:
        return [effect for effect in self.effects if isinstance(effect, Write)]

    @property
    def removals(self) -> list[Remove]:
        return [effect for effect in self.effects if isinstance(effect, Remove)]
