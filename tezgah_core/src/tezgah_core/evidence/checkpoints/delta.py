"""Reads changed paths into the store, as the next checkpoint."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress

from attrs import evolve

from tezgah_core.evidence.checkpoints.kinds import is_code
from tezgah_core.evidence.checkpoints.model import ABSENT, FILE_LIMIT, Checkpoint, Version, parent
from tezgah_core.evidence.checkpoints.stamps import lstat, stamp
from tezgah_core.evidence.checkpoints.store import Store

_DIGEST_BYTES = 16
# A path may become a link or a pipe between its `lstat` and its `open`.
_SAFELY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class OutOfTimeError(Exception):
    """The caller cannot wait any longer."""


def share(path: bytes, version: Version) -> int:
    """A digest is the sum of its files' shares, so that one change costs one share."""
    kind = b"l" if version.is_link else b"x" if version.mode & stat.S_IXUSR else b"-"
    return int.from_bytes(hashlib.sha256(kind + version.hash + path).digest()[:_DIGEST_BYTES])


def _code_share(path: bytes, version: Version | None) -> int:
    return share(path, version) if version and version.counts and is_code(path) else 0


def spell(total: int) -> str:
    return (total % (1 << 8 * _DIGEST_BYTES)).to_bytes(_DIGEST_BYTES).hex()


class Delta:
    """Lives inside one `Store.writing`. `first_id` is asked only of an empty store."""

    def __init__(
        self, store: Store, top: bytes, deadline: float, quota: int, first_id: Callable[[], int]
    ) -> None:
        self._store = store
        self._top = top
        self._deadline = deadline
        self._room = quota - store.bytes_used()
        self._last = store.latest()
        self._id = self._last.id + 1 if self._last else first_id()
        self._total = int(self._last.digest, 16) if self._last else 0
        self._changed = False
        self._real_folders = {b"": True}
        self.began_ns = time.time_ns()

    def read(self, path: bytes, *, ignored: bool = False) -> int:
        """Enters the path as it is now, and returns its stamp."""
        if time.monotonic() > self._deadline:
            raise OutOfTimeError
        found = self.lstat(path)
        self.enter(path, self._saved(path, found, ignored) if found else ABSENT)
        return stamp(found, self.began_ns)

    def lstat(self, path: bytes) -> os.stat_result | None:
        """None also for a path behind a link, which is not this path's file."""
        return lstat(self._top + path) if self._is_real_folder(parent(path)) else None

    def enter(self, path: bytes, new: Version) -> None:
        old = self._store.version(path)
        if old and old == new and (old.ignored, old.saved) == (new.ignored, new.saved):
            return
        # Learning that a path is absent is no change, but it lets a rollback remove what comes there.
        if self._last and old is None and not new.exists:
            self._store.set_version(path, new, self._last.id, first=True)
            return
        self._store.set_version(path, new, self._id, first=old is None)
        self._total += _code_share(path, new) - _code_share(path, old)
        self._changed = True

    def finish(self) -> Checkpoint:
        if self._last and not self._changed:
            return self._last
        made = Checkpoint(self._id, spell(self._total))
        self._store.execute("INSERT INTO checkpoints VALUES (?, ?, ?)", (made.id, time.time(), made.digest))
        return made

    def _is_real_folder(self, folder: bytes) -> bool:
        if folder not in self._real_folders:
            found = self.lstat(folder)
            self._real_folders[folder] = found is not None and stat.S_ISDIR(found.st_mode)
        return self._real_folders[folder]

    def _saved(self, path: bytes, found: os.stat_result, ignored: bool) -> Version:
        version, content = read_version(self._top + path, found)
        if content is not None and not self._store.has_blob(version.hash):
            if self._room <= 0:
                return evolve(version, saved=False, ignored=ignored)
            self._room -= self._store.add_blob(version.hash, content)
        return evolve(version, ignored=True) if ignored else version


def read_version(path: bytes, found: os.stat_result) -> tuple[Version, bytes | None]:
    """With its content, where it has any that can be saved."""
    mode = found.st_mode
    if stat.S_ISDIR(mode):
        return Version(mode), None
    content = _content(path, found)
    if content is None:
        when = found.st_mtime_ns if stat.S_ISREG(mode) else 0
        return Version(mode, b"%d %d" % (found.st_size, when), found.st_size, saved=False), None
    return Version(mode, hashlib.sha256(content).digest(), len(content)), content


def _content(path: bytes, found: os.stat_result) -> bytes | None:
    with suppress(OSError):
        if stat.S_ISLNK(found.st_mode):
            return os.readlink(path)
        if stat.S_ISREG(found.st_mode) and found.st_size <= FILE_LIMIT:
            with open(path, "rb", 0, opener=lambda name, flags: os.open(name, flags | _SAFELY)) as file:
                return file.readall()
    return None
