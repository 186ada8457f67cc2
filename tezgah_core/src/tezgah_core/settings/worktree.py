"""Finds the git worktree around a directory, without starting git."""

from __future__ import annotations

import os
from pathlib import Path

from attrs import frozen

from tezgah_core.settings.files import read_text, until_changed


@frozen
class Worktree:
    """`common_dir` holds the refs and hooks; `main` is the main checkout, which a linked worktree follows."""

    root: Path
    git_dir: Path
    common_dir: Path
    main: Path


def find_worktree(directory: Path) -> Worktree | None:
    """`directory` must have its links resolved. It need not exist."""
    current = str(directory)
    while True:
        marker = os.path.join(current, ".git")
        if os.access(marker, os.F_OK) and (found := _worktree(Path(marker))):
            return found
        current, name = os.path.split(current)
        if not name:
            return None


@until_changed
def _worktree(marker: Path) -> Worktree | None:
    root = marker.parent
    git_dir = _pointer(marker, "gitdir:") if marker.is_file() else marker
    if not (git_dir / "HEAD").is_file():
        return None
    if not (git_dir / "commondir").is_file():
        return Worktree(root, git_dir, git_dir, root)
    common = _pointer(git_dir / "commondir")
    return Worktree(root, git_dir, common, common.parent if common.name == ".git" else common)


def _pointer(file: Path, prefix: str = "") -> Path:
    return Path(os.path.realpath(file.parent / read_text(file).removeprefix(prefix).strip()))
