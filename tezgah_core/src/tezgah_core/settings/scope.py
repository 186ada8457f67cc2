"""Everything that holds in one directory at one moment. Made anew for each hook and each command."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path

from tezgah_core.sdk.native import Environment
from tezgah_core.settings.config import Config, load_config
from tezgah_core.settings.files import until_changed
from tezgah_core.settings.places import Places
from tezgah_core.settings.roots import EVERY_REPOSITORY, configured_roots, expand, is_under, roots_are_lost
from tezgah_core.settings.worktree import Worktree, find_worktree


@until_changed
def _names(folder: Path) -> frozenset[str]:
    return frozenset(os.listdir(folder))


@until_changed
def _marks(folder: Path) -> frozenset[str]:
    return frozenset(name for name in os.listdir(folder) if name.startswith(".no-"))


class Scope:
    """The worker serves many callers, so nothing below the command line reads `os.environ` or the cwd."""

    def __init__(self, cwd: Path, env: Environment) -> None:
        self.cwd = Path(os.path.realpath(cwd))
        self.env = env
        self.places = Places.of(env)
        self.config: Config = load_config(self.places)
        self.worktree: Worktree | None = find_worktree(self.cwd)
        self.root = self.worktree.root if self.worktree else self.cwd

    @property
    def governed(self) -> bool:
        """Whether this directory, or the main checkout of its worktree, lies under a root."""
        if roots_are_lost(self.env, self.config):
            return True
        main = self.worktree.main if self.worktree else self.cwd
        for root in configured_roots(self.env, self.config):
            if root == EVERY_REPOSITORY:
                if self.worktree:
                    return True
            elif any(is_under(directory, expand(root, self.env)) for directory in {self.cwd, main}):
                return True
        return False

    @cached_property
    def switches(self) -> frozenset[str]:
        """The switch files in the config folder, and the `.no-*` marks from here up to the worktree's top."""
        folders = [self.cwd]
        while folders[-1] != self.root:
            folders.append(folders[-1].parent)
        found = _names(self.places.config) or frozenset()
        return found.union(*(_marks(folder) or () for folder in folders))
