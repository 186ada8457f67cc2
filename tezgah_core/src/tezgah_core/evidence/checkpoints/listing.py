"""Asks git what belongs to a worktree, into submodules and nested repositories but not other worktrees."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from attrs import define, field

from tezgah_core.evidence.checkpoints.model import FOLDER_LIMIT, ROOT, ancestors, is_within, join, parent
from tezgah_core.evidence.checkpoints.stamps import lstat
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.git import GitError, git
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.worktree import Worktree, find_worktree


@define
class Listing:
    """The list of files can change only if a folder, a file of `rules` or one of `markers` does.

    `hidden` are the ignored folders at the edge of the tree. `rules` and `markers` are absolute: the files
    that say what is ignored, and those in which git keeps what is tracked and checked out.
    """

    files: list[bytes] = field(factory=list)
    folders: list[bytes] = field(factory=list)
    hidden: list[bytes] = field(factory=list)
    left_out: list[bytes] = field(factory=list)
    rules: list[bytes] = field(factory=list)
    markers: list[bytes] = field(factory=list)


def in_repository(repository: Worktree, env: Environment, *arguments: str, stdin: bytes = b"") -> bytes:
    """The worktree is named, because a repository's config could point git at any other folder."""
    return git(repository.root, env, "--work-tree=.", *arguments, stdin=stdin, accept=(0, 1))


def ignored_among(
    repository: Worktree, env: Environment, paths: Iterable[bytes], *options: str
) -> set[bytes]:
    """By the rules alone, whether tracked or not. `paths` are relative to the repository."""
    # With `./` in front, a name that begins with a colon is not taken for a pattern.
    asked = b"".join(b"./" + path + b"\0" for path in paths)
    arguments = (*options, "check-ignore", "--no-index", "-z", "--stdin")
    found = in_repository(repository, env, *arguments, stdin=asked) if asked else b""
    return {path[2:] for path in found.split(b"\0")[:-1]}


def repository_at(folder: bytes) -> Worktree | None:
    path = Path(os.fsdecode(folder))
    found = find_worktree(path) if os.path.lexists(folder + b"/.git") else None
    return found if found and found.root == path else None


def list_tree(scope: Scope, worktree: Worktree, known: Listing, changed: Collection[bytes]) -> Listing:
    """Of the folders in `known`, only those in `changed` are read again."""
    lister = _Lister(scope, worktree, known, changed)
    lister.add_repository(worktree, ROOT)
    found = lister.found
    for names in (found.folders, found.hidden, found.left_out):
        names.sort()
    found.rules = sorted({*found.rules, *(known.rules or _shared_rules(scope, worktree))})
    return found


def _shared_rules(scope: Scope, worktree: Worktree) -> list[bytes]:
    home, config = scope.places.home, scope.places.config.parent / "git"
    chosen = in_repository(worktree, scope.env, "config", "--path", "core.excludesFile").rstrip(b"\n")
    files = (home / ".gitconfig", config / "config", scope.root / (os.fsdecode(chosen) or config / "ignore"))
    return [os.fsencode(os.path.realpath(file)) for file in files]


class _Lister:
    def __init__(self, scope: Scope, worktree: Worktree, known: Listing, changed: Collection[bytes]) -> None:
        self.found = Listing()
        self._env = scope.env
        self._top = os.fsencode(scope.root) + b"/"
        self._common_dir = worktree.common_dir
        self._known, self._hidden = set(known.folders), set(known.hidden)
        self._settled = self._known.difference(changed)
        self._children: dict[bytes, list[bytes]] = {}
        for folder in filter(None, (*known.folders, *known.hidden, *known.left_out)):
            self._children.setdefault(parent(folder), []).append(folder)

    def add_repository(self, repository: Worktree, top: bytes) -> None:
        output = in_repository(
            repository, self._env, "ls-files", "-z", "-t", "-c", "-o", "--exclude-standard"
        )
        prefix = join(top, b"")
        rows = output.split(b"\0")[:-1]
        left_out = _crowded(rows, prefix) if output.count(b"\0? ") >= FOLDER_LIMIT else []
        files = _outside([prefix + row[2:] for row in rows] if top else [row[2:] for row in rows], left_out)
        if b"/\0" in output:
            files = [name for name in files if not name.endswith(b"/")]
        holders = {name.rpartition(b"/")[0] for name in files}
        holders.update([above for folder in (*holders, *left_out) for above in ancestors(folder)])
        self.found.left_out += left_out
        folders = self._add_folders(repository, top, holders, set(left_out))
        # git still lists a tracked file whose folder has become a link, and `lstat` would follow that link.
        if gone := {folder for folder in holders - folders if is_within(folder, top)}:
            files = [name for name in files if parent(name) not in gone]
        self.found.files += files
        rules = (repository.common_dir / "info/exclude", repository.common_dir / "config")
        self.found.rules += map(os.fsencode, rules)
        self.found.markers += (
            os.fsencode(repository.git_dir / name) for name in ("index", "HEAD", "logs/HEAD")
        )

    def _add_folders(
        self, repository: Worktree, top: bytes, holders: set[bytes], skip: set[bytes]
    ) -> set[bytes]:
        """git names no folder. One that holds no listed file is empty, ignored or a repository of its own."""
        folders: set[bytes] = set()
        pending = [top]
        doubtful: list[bytes] = []
        while pending:
            folder = pending.pop()
            if folder == top or folder in holders or not self._add_nested(folder):
                folders.add(folder)
                for child in self._subfolders(folder):
                    if child in skip:
                        continue
                    if child in holders or child in self._known:
                        pending.append(child)
                    else:
                        (self.found.hidden if child in self._hidden else doubtful).append(child)
            if doubtful and not pending:
                cut = len(join(top, b""))
                ignored = ignored_among(repository, self._env, (name[cut:] for name in doubtful))
                for name in doubtful:
                    (self.found.hidden if name[cut:] in ignored else pending).append(name)
                doubtful.clear()
        self.found.folders += folders
        return folders

    def _add_nested(self, folder: bytes) -> bool:
        nested = repository_at(self._top + folder)
        if nested is None:
            return False
        if nested.common_dir == self._common_dir:
            self.found.hidden.append(folder)
            return True
        if (nested.root / ".git").is_file():
            # A submodule's pointer to its history: without it, a restored folder would be no submodule.
            self.found.files.append(join(folder, b".git"))
        try:
            self.add_repository(nested, folder)
        except GitError:
            self.found.left_out.append(folder)
        return True

    def _subfolders(self, folder: bytes) -> list[bytes]:
        if folder in self._settled:
            return self._children.get(folder, [])
        try:
            with os.scandir(self._top + folder) as entries:
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
        except OSError:
            return []
        rules = self._top + join(folder, b".gitignore")
        if (found := lstat(rules)) and stat.S_ISREG(found.st_mode):
            self.found.rules.append(rules)
        return [join(folder, name) for name in names if name != b".git"]


def _crowded(rows: list[bytes], prefix: bytes) -> list[bytes]:
    """The innermost untracked folders that have too many files, so that their neighbours are kept."""
    tracked = {parent(row[2:]) for row in rows if not row.startswith(b"?")} | {ROOT}
    tracked.update([above for folder in tracked for above in ancestors(folder)])
    counts = Counter(parent(row[2:]) for row in rows if row.startswith(b"?"))
    crowded = []
    for folder in sorted({*counts, *(above for name in counts for above in ancestors(name))}, reverse=True):
        if counts[folder] > FOLDER_LIMIT and folder not in tracked:
            crowded.append(prefix + folder)
        elif folder:
            counts[parent(folder)] += counts[folder]
    return _outside(crowded, crowded)


def _outside(names: list[bytes], folders: list[bytes]) -> list[bytes]:
    inside = tuple(folder + b"/" for folder in folders)
    return [name for name in names if not name.startswith(inside)] if inside else names
