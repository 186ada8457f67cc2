"""What a discard would lose that no checkpoint holds."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Flag, StrEnum, auto
from pathlib import Path

from attrs import frozen

from tezgah_core.evidence.checkpoints.kinds import is_rebuilt
from tezgah_core.evidence.checkpoints.listing import Listing, in_repository, list_tree
from tezgah_core.evidence.checkpoints.model import FILE_LIMIT, FOLDER_LIMIT, ROOT, is_within, parent
from tezgah_core.evidence.checkpoints.named import find_unlisted
from tezgah_core.evidence.checkpoints.stamps import load_names, lstat
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.settings.git import GitError
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.worktree import find_worktree

_INDEXED = re.compile(rb"mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)")
_LOSSES_NAMED = 20


class Reach(Flag):
    """The files that a discard takes: `git reset --hard` the tracked, `git clean -X` the ignored."""

    TRACKED = auto()
    UNTRACKED = auto()
    IGNORED = auto()
    ALL = TRACKED | UNTRACKED | IGNORED


class Why(StrEnum):
    """Each completes a sentence that begins with the path."""

    TOO_LARGE = f"is over {FILE_LIMIT >> 20} MB, which is more than a checkpoint saves"
    TOO_MANY = f"holds more than a checkpoint saves ({FOLDER_LIMIT:,} files, or 100 MB that git ignores)"
    UNSAVED = "could not be saved in a checkpoint"
    REPOSITORY = "holds a repository's history, which no checkpoint saves"
    NO_CHECKPOINT = "has no checkpoint, because none could be taken just now"


@frozen
class Loss:
    path: Path
    why: Why


def losses(scope: Scope, store: Store | None, names: Sequence[bytes], reach: Reach) -> list[Loss]:
    """`store` has just taken a checkpoint that names these paths.

    Without one, this says what would be lost.
    """
    found = _find(scope, store, names, reach)
    return [
        Loss(scope.root / os.fsdecode(path), why)
        for (path, why), _ in zip(found, range(_LOSSES_NAMED), strict=False)
    ]


def _find(
    scope: Scope, store: Store | None, names: Sequence[bytes], reach: Reach
) -> Iterator[tuple[bytes, Why]]:
    top = os.fsencode(os.path.join(scope.root, ""))
    listing = _listing(scope, store)
    named = tuple(name + b"/" if name else name for name in names)

    def is_named(path: bytes) -> bool:
        return (path + b"/").startswith(named)

    if store:
        unsaved = {
            path: old.size for path, old in store.unsaved().items() if old.has_content and is_named(path)
        }
    else:
        unsaved = _too_large(top, [path for path in listing.files if is_named(path)])
    listed = {*listing.files, *listing.folders}
    for path, size in unsaved.items():
        if path in listed and _is_lost(scope, path, reach):
            yield path, Why.TOO_LARGE if size > FILE_LIMIT else Why.UNSAVED
    if Reach.IGNORED not in reach:
        crowded = [folder for folder in listing.left_out if folder and Reach.UNTRACKED in reach]
        touched = (
            folder for folder in crowded if is_named(folder) or any(is_within(n, folder) for n in names)
        )
        yield from ((folder, Why.TOO_MANY) for folder in touched if not is_rebuilt(folder))
        return
    unlisted = find_unlisted(top, names, listed.__contains__)
    if reach is Reach.ALL:
        yield from ((path, Why.REPOSITORY) for path in unlisted.repositories)
    yield from ((path, Why.TOO_MANY) for path in unlisted.over_limit if not is_rebuilt(parent(path)))
    large = _too_large(top, unlisted.paths)
    for path in unlisted.paths:
        if (path in large or path in unsaved) and not is_rebuilt(parent(path)):
            yield path, Why.TOO_LARGE if path in large else Why.UNSAVED


def _listing(scope: Scope, store: Store | None) -> Listing:
    if store:
        return Listing(*(load_names(store, title) for title in ("files", "folders", "hidden", "left out")))
    with suppress(GitError):
        if scope.worktree:
            return list_tree(scope, scope.worktree, Listing(), ())
    return Listing(left_out=[ROOT])


def _too_large(top: bytes, paths: list[bytes]) -> dict[bytes, int]:
    return {
        path: found.st_size for path in paths if (found := lstat(top + path)) and found.st_size > FILE_LIMIT
    }


def _is_lost(scope: Scope, path: bytes, reach: Reach) -> bool:
    """git can bring back a file that is as its index has it.

    Comparing content would run the repository's filters.
    """
    file = scope.root / os.fsdecode(path)
    repository, found = find_worktree(file.parent), lstat(os.fsencode(file))
    if not (repository and found):
        return found is not None
    try:
        entry = in_repository(
            repository, scope.env, "--literal-pathspecs", "ls-files", "--debug", "--", str(file)
        )
    except GitError:
        return True
    if not (indexed := _INDEXED.search(entry)):
        return Reach.UNTRACKED in reach
    seconds, nanoseconds, size = map(int, indexed.groups())
    same_time = seconds == found.st_mtime_ns // 10**9 and nanoseconds in (0, found.st_mtime_ns % 10**9)
    return Reach.TRACKED in reach and not (same_time and size == found.st_size % 2**32)
