"""Finds the files that a call names, which are saved even where git does not list them."""

from __future__ import annotations

import glob
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from attrs import define, field

from tezgah_core.evidence.checkpoints.kinds import is_rebuilt
from tezgah_core.evidence.checkpoints.model import FILE_LIMIT, FOLDER_LIMIT, join
from tezgah_core.evidence.checkpoints.stamps import lstat

BYTES_LIMIT = 100 * 2**20


def inside(root: Path, paths: Iterable[Path]) -> list[bytes]:
    """Those that lie in the worktree, with wildcards expanded. A link stands for its target as well."""
    top = os.path.join(root, "")
    found = []
    for path in map(os.path.normpath, dict.fromkeys(paths)):
        wild = glob.has_magic(path) and path.startswith(top) and not os.path.lexists(path)
        for match in (path, *(islice(glob.iglob(path), FOLDER_LIMIT) if wild else ())):
            folder, name = os.path.split(match)
            found.append(os.path.join(os.path.realpath(folder), name))
            if os.path.islink(match):
                found.append(os.path.realpath(match))
    names = (
        os.fsencode(path[len(top) :].replace(os.sep, "/"))
        for path in found
        if f"{path}{os.sep}".startswith(top)
    )
    return [name for name in dict.fromkeys(names) if b".git" not in name.split(b"/")]


@define
class Unlisted:
    """What lies at or under the named paths and is not in git's list. `over_limit` did not fit."""

    paths: list[bytes] = field(factory=list)
    rebuilt: list[bytes] = field(factory=list)
    over_limit: list[bytes] = field(factory=list)
    repositories: list[bytes] = field(factory=list)
    size: int = 0


def find_unlisted(top: bytes, names: Iterable[bytes], is_listed: Callable[[bytes], bool]) -> Unlisted:
    found = Unlisted()
    for name in names:
        for edge in _edges(top, name, is_listed, found):
            kept = (len(found.paths), len(found.rebuilt), found.size)
            if not _add_all(top, edge, found):
                del found.paths[kept[0] :], found.rebuilt[kept[1] :]
                found.size = kept[2]
                found.over_limit.append(edge)
    return found


def _edges(top: bytes, name: bytes, is_listed: Callable[[bytes], bool], found: Unlisted) -> Iterator[bytes]:
    """The outermost paths that are not listed."""
    pending = [(name, os.path.isdir(top + name) and not os.path.islink(top + name))]
    while pending:
        path, is_folder = pending.pop()
        if path and not is_listed(path):
            yield path
        elif is_folder:
            pending += _children(top, path, found)


def _add_all(top: bytes, edge: bytes, found: Unlisted) -> bool:
    pending = [edge]
    while pending:
        path = pending.pop()
        entry = lstat(top + path)
        if entry and stat.S_ISDIR(entry.st_mode):
            if is_rebuilt(path):
                found.rebuilt.append(path)
                continue
            pending += (child for child, _ in _children(top, path, found))
        elif entry and entry.st_size <= FILE_LIMIT:
            found.size += entry.st_size
        found.paths.append(path)
        if len(found.paths) + len(pending) > FOLDER_LIMIT or found.size > BYTES_LIMIT:
            return False
    return True


def _children(top: bytes, folder: bytes, found: Unlisted) -> list[tuple[bytes, bool]]:
    try:
        with os.scandir(top + folder) as entries:
            children = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError:
        return []
    if children.pop(b".git", False):
        found.repositories.append(join(folder, b".git"))
    return [(join(folder, name), is_folder) for name, is_folder in children.items()]
