"""Tells a path that was created from one that was there all along, out of a checkpoint's sight.

When a call empties `.gitignore`, `.env` is new to the next checkpoint. Removing it would be no undo.
"""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tezgah_core.evidence.checkpoints.listing import ignored_among
from tezgah_core.evidence.checkpoints.model import LEFT_OUT, ancestors, join, parent
from tezgah_core.evidence.checkpoints.stamps import load_names, lstat
from tezgah_core.evidence.checkpoints.store import DamagedBlobError, Store
from tezgah_core.settings.git import GitError
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.worktree import Worktree, find_worktree


def out_of_sight(scope: Scope, store: Store, checkpoint: int, paths: Iterable[bytes]) -> set[bytes]:
    """Of paths that the checkpoint does not know, those that may have existed all the same."""
    hidden: set[bytes] = set()
    edges: dict[bytes, list[bytes]] = defaultdict(list)
    for path in paths:
        edge = path
        for folder in ancestors(path):
            known = store.version(folder, checkpoint)
            if known is None:
                edge = folder
                continue
            if known == LEFT_OUT:
                hidden.add(path)
            # An ignored folder is known only because a call named it, and then it was read in full.
            elif known.is_folder and not known.ignored:
                edges[edge].append(path)
            break
    for edge in _ignored_then(scope, store, checkpoint, edges) | _older(scope, store, checkpoint, edges):
        hidden.update(edges[edge])
    return hidden


def _ignored_then(scope: Scope, store: Store, checkpoint: int, paths: Iterable[bytes]) -> set[bytes]:
    """git judges them in a scratch folder that holds the ignore files of that time."""
    by_repository: dict[Worktree | None, list[bytes]] = defaultdict(list)
    for path in paths:
        by_repository[find_worktree(scope.root / os.fsdecode(parent(path)))].append(path)
    ignored: set[bytes] = set()
    for repository, names in by_repository.items():
        ignored.update(names)
        with suppress(GitError, DamagedBlobError), tempfile.TemporaryDirectory() as scratch:
            if repository:
                _lay_out(os.fsencode(scratch) + b"/", store, checkpoint, names)
                top = repository.root.relative_to(scope.root)
                cut = len(os.fsencode(top)) + 1 if top.parts else 0
                there = Worktree(
                    Path(scratch, top), repository.git_dir, repository.common_dir, repository.main
                )
                options = ("--git-dir", str(repository.git_dir))
                found = ignored_among(there, scope.env, (name[cut:] for name in names), *options)
                ignored.difference_update(name for name in names if name[cut:] not in found)
    return ignored


def _lay_out(scratch: bytes, store: Store, checkpoint: int, paths: list[bytes]) -> None:
    for folder in {above for path in paths for above in ancestors(path)}:
        os.makedirs(scratch + folder, exist_ok=True)
        name = join(folder, b".gitignore")
        if (rules := store.version(name, checkpoint)) and rules.has_content and not rules.is_link:
            with open(scratch + name, "wb") as file:
                file.write(store.content(rules))
    for path in paths:
        if next(
            (version.is_folder for _, version in store.history(path, checkpoint) if version.exists), False
        ):
            os.makedirs(scratch + path, exist_ok=True)


def _older(scope: Scope, store: Store, checkpoint: int, paths: Iterable[bytes]) -> set[bytes]:
    """Rules such as `.git/info/exclude` are not saved. If they changed, a path's age has to tell."""
    then = store.time_of(checkpoint) or 0
    rules = (lstat(name) for name in load_names(store, "rules") if not name.endswith(b"/.gitignore"))
    if not any(found and found.st_ctime > then for found in rules):
        return set()
    top = os.fsencode(os.path.join(scope.root, ""))
    # The filesystem's clock lags the system's by a tick.
    return {path for path in paths if (found := lstat(top + path)) and found.st_ctime < then - 0.01}
