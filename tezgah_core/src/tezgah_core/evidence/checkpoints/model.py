"""What a checkpoint is made of. Every path is bytes, relative to the worktree, with `/` between its parts."""

from __future__ import annotations

import stat
from collections.abc import Iterator

from attrs import field, frozen

from tezgah_core.evidence.checkpoints.kinds import is_code

FILE_LIMIT = 10 * 2**20
FOLDER_LIMIT = 5_000
ROOT = b""


@frozen
class Checkpoint:
    """`id` changes with any saved path, and `digest` only with the code."""

    id: int
    digest: str


@frozen
class Version:
    """One state of a path. `mode` is its `st_mode`, and `hash` the SHA-256 of its content or link target.

    A file that was not read has a hash of its size and time instead, and is not `saved`.
    """

    mode: int
    hash: bytes = b""
    size: int = 0
    saved: bool = field(default=True, eq=False)
    ignored: bool = field(default=False, eq=False)

    @property
    def exists(self) -> bool:
        return self.mode != 0

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def has_content(self) -> bool:
        return self.exists and not self.is_folder

    @property
    def counts(self) -> bool:
        """Whether it can be part of the code digest."""
        return self.has_content and not self.ignored


ABSENT = Version(0)
LEFT_OUT = Version(stat.S_IFDIR, b"left out", saved=False)
"""A folder whose files are not listed. One that is not in the checkpoint may have been there all the same."""


@frozen
class Change:
    """`before` is None for a path that had never been seen."""

    path: bytes
    before: Version | None
    after: Version

    @property
    def has_content(self) -> bool:
        return (self.before or ABSENT).has_content or self.after.has_content

    @property
    def ignored(self) -> bool:
        return (self.before or ABSENT).ignored or self.after.ignored

    @property
    def is_code(self) -> bool:
        return ((self.before or ABSENT).counts or self.after.counts) and is_code(self.path)


def parent(path: bytes) -> bytes:
    return path.rpartition(b"/")[0]


def ancestors(path: bytes) -> Iterator[bytes]:
    """The nearest first, and `ROOT` last."""
    while path:
        path = parent(path)
        yield path


def join(folder: bytes, name: bytes) -> bytes:
    return folder + b"/" + name if folder else name


def is_within(path: bytes, folder: bytes) -> bool:
    return not folder or path == folder or path.startswith(folder + b"/")
