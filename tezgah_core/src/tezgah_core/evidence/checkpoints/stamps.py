"""Finds which paths changed, from `lstat` alone. This loop is most of what a checkpoint costs."""

from __future__ import annotations

import os
from array import array
from itertools import compress
from operator import attrgetter, ne

from attrs import define

from tezgah_core.evidence.checkpoints.store import Store

UNTRUSTED = 0
MISSING = 1
# A path can change again within one tick of the filesystem's clock and keep its stat.
_TICK_NS = 25_000_000
_COARSE_TICK_NS = 2_000_000_000
_identity = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")


def stamp(found: os.stat_result | None, began_ns: int) -> int:
    """`began_ns` is a time before anything was read from the path."""
    if found is None:
        return MISSING
    changed = found.st_ctime_ns if os.name == "posix" else found.st_mtime_ns
    tick = _TICK_NS if changed % 1_000_000 else _COARSE_TICK_NS
    return hash(_identity(found)) if changed < began_ns - tick else UNTRUSTED


def lstat(path: bytes) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


@define
class Watch:
    """Paths with their stamps at the last scan. It lives in the store, so a worker holds none of it."""

    store: Store
    title: str
    names: list[bytes]
    stamps: array[int]

    @classmethod
    def load(cls, store: Store, title: str) -> Watch:
        return cls(store, title, load_names(store, title), array("q", store.note(f"{title} stamps")))

    def changed(self, prefix: bytes) -> list[bytes]:
        # Chained `map`s keep the loop out of the interpreter, and carry on after a path that raises.
        stamps = map(hash, map(_identity, map(os.lstat, map(prefix.__add__, self.names))))
        now = array("q")
        while len(now) < len(self.names):
            try:
                now.extend(stamps)
            except OSError:
                now.append(MISSING)
        return [] if now == self.stamps else list(compress(self.names, map(ne, now, self.stamps)))

    def added_and_dropped(self, names: list[bytes]) -> tuple[set[bytes], set[bytes]]:
        if names == self.names:
            return set(), set()
        new = set(names)
        dropped = {name for name in self.names if name not in new}
        new.difference_update(self.names)
        return new, dropped

    def save(self, names: list[bytes], fresh: dict[bytes, int]) -> None:
        """A name without a stamp in `fresh` keeps its last one."""
        if names != self.names:
            save_names(self.store, self.title, names)
            known = dict(zip(self.names, self.stamps, strict=True)) | fresh
            stamps = array("q", map(known.__getitem__, names))
        else:
            stamps = array("q", map(fresh.get, names, self.stamps)) if fresh else self.stamps
        if stamps != self.stamps:
            self.store.set_note(f"{self.title} stamps", stamps.tobytes())


def load_names(store: Store, title: str) -> list[bytes]:
    return store.note(title).split(b"\0")[:-1]


def save_names(store: Store, title: str, names: list[bytes]) -> None:
    store.set_note(title, b"\0".join([*names, b""]))
