"""What stands at one path, and putting something else there."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically


class BlockedError(TezgahError):
    """A file cannot be read, understood or written."""


@frozen
class Node:
    """A file, or with `link` a symbolic link. With no `mode`, a new file follows the umask."""

    content: bytes = b""
    link: str | None = None
    mode: int | None = None


def digest(node: Node | None) -> str:
    if node is None:
        return "missing"
    return f"link:{node.link}" if node.link else hashlib.sha256(node.content).hexdigest()


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def read(path: Path) -> Node | None:
    try:
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode):
            return Node(link=os.readlink(path))
        if not stat.S_ISREG(mode):
            raise BlockedError(f"{path} is not a regular file. Move it aside.")
        return Node(path.read_bytes(), mode=stat.S_IMODE(mode))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BlockedError(f"{path} cannot be read: {error.strerror}. Correct its permissions.") from error


def check_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root may write anything, so the mode is asked too."""
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    if not folder.is_dir():
        raise BlockedError(f"{folder} is not a folder. Move it aside.")
    for one in (path, folder) if path.exists() and not path.is_symlink() else (folder,):
        if not (one.stat().st_mode & 0o222 and os.access(one, os.W_OK)):
            raise BlockedError(f"{one} is read-only. Make it writable.")


def write(path: Path, node: Node | None) -> None:
    if node is None or node.link or path.is_symlink():
        path.unlink(missing_ok=True)
    if node and node.link:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(node.link)
    elif node and _bound_to_inode(path):
        path.write_bytes(node.content)
    elif node:
        write_atomically(path, node.content, node.mode)


def _bound_to_inode(path: Path) -> bool:
    """A new file in its place would cut a hard link, change the owner, or fail on a container's mount."""
    if not path.exists():
        return False
    found = path.stat()
    foreign = hasattr(os, "geteuid") and found.st_uid != os.geteuid()
    return found.st_nlink > 1 or foreign or found.st_dev != path.parent.stat().st_dev


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
