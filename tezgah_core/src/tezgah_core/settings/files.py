"""Reading the files that people edit, and writing without ever leaving half of one."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# A file can change again within one tick of the filesystem's clock and keep its stat.
_SETTLED_NS = 50_000_000


def read_text(path: Path) -> str:
    """Without a byte-order mark, and with every line ending as `\\n`."""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def until_changed(load: Callable[[Path], T]) -> Callable[[Path], T | None]:
    """Keeps what `load` made of a file or folder until that changes. A missing one gives None."""

    @lru_cache(maxsize=256)
    def remembered(path: Path, *_stamp: int) -> T:
        return load(path)

    def read(path: Path) -> T | None:
        try:
            found = os.stat(path)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        if time.time_ns() - found.st_ctime_ns < _SETTLED_NS:
            return load(path)
        return remembered(path, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    return read


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """Writes through a symbolic link, and keeps the file's mode unless one is given."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".tezgah-{os.urandom(6).hex()}.tmp")
    first_mode = 0o666 if mode is None else 0o600
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
