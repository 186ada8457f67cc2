"""The questions that rules put to git. Each starts a process, so ask only about a call that needs it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from tezgah_core.gate.paths import is_known, real, within
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.git import git
from tezgah_core.settings.worktree import Worktree, find_worktree

_SECONDS = 4


@frozen
class Repository:
    worktree: Worktree
    env: Environment

    @classmethod
    def around(cls, path: Path, env: Environment) -> Repository | None:
        worktree = find_worktree(real(path)) if is_known(path) else None
        return cls(worktree, env) if worktree else None

    @property
    def root(self) -> Path:
        return self.worktree.root

    def ask(self, *arguments: str, stdin: bytes = b"") -> str:
        """Empty where git has no answer, as for a name that does not exist."""
        words = (word.replace("\0", "") for word in arguments)
        return os.fsdecode(
            git(self.root, self.env, *words, stdin=stdin, accept=(0, 1, 128, 129), timeout=_SECONDS)
        )

    def files(self, *flags: str, under: Sequence[Path] = ()) -> list[Path]:
        """`git ls-files`, which reads each of `under` as a pattern too."""
        inside = [str(path) for path in under if within(path, self.root)]
        if under and not inside:
            return []
        names = self.ask("ls-files", "-z", *flags, "--", *inside).split("\0")
        return [self.root / name for name in names if name]

    def untracked(self, under: Sequence[Path] = ()) -> list[Path]:
        return self.files("--others", "--exclude-standard", under=under)

    def ignored(self, under: Sequence[Path] = (), excludes: Sequence[str] = ()) -> list[Path]:
        """A folder that is ignored as a whole is one entry."""
        spared = (f"--exclude=!{pattern}" for pattern in excludes)
        return self.files("--others", "--ignored", "--exclude-standard", "--directory", *spared, under=under)

    def edited(self, under: Sequence[Path] = ()) -> list[Path]:
        """By stat alone, so that no filter runs. A file that was only touched counts too."""
        inside = (str(path) for path in under if within(path, self.root))
        names = self.ask("diff-index", "--name-only", "-z", "HEAD", "--", *inside).split("\0")
        return [self.root / name for name in names if name]

    def ignores(self, path: Path) -> bool:
        """A tracked file is never ignored."""
        return bool(self.ask("check-ignore", "-z", "--stdin", stdin=os.fsencode(path) + b"\0"))

    def commit(self, name: str) -> str:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()

    def refs(self, *filters: str) -> list[str]:
        """Symbolic ones, such as origin/HEAD, keep nothing alive and are left out."""
        rows = self.ask("for-each-ref", "--format=%(refname) %(symref)", *filters).splitlines()
        return [row.strip() for row in rows if row.endswith(" ")]

    def worktrees(self) -> list[Path]:
        fields = self.ask("worktree", "list", "--porcelain", "-z").split("\0")
        return [
            real(Path(field.removeprefix("worktree "))) for field in fields if field.startswith("worktree ")
        ]

    def setting(self, key: str) -> str:
        """From the repository's own config."""
        return self.ask("config", "--local", "--get", key).strip()
