"""Which files of a repository the user has accepted.

Each acceptance is one empty file in the state folder, so sessions need no lock and a clone can bring none.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.scope import Scope

_STORE = "trusted-v1"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


@until_changed
def _content(path: Path) -> str:
    return _digest(read_text(path)) if path.is_file() else "folder"


def _slot(scope: Scope, path: Path) -> str:
    """Linked worktrees share their main checkout's answers."""
    if scope.worktree and path.is_relative_to(scope.root):
        path = scope.worktree.main / path.relative_to(scope.root)
    return _digest(str(path))


def is_trusted(scope: Scope, path: Path) -> bool:
    """A file is trusted as it read when it was accepted; a folder, whatever it holds."""
    content = _content(path)
    return bool(content and os.path.exists(scope.places.state / _STORE / _slot(scope, path) / content))


def trust(scope: Scope, path: Path) -> None:
    if content := _content(path):
        (scope.places.private(_STORE, _slot(scope, path)) / content).touch()


def distrust(scope: Scope, path: Path) -> None:
    """Forgets every version of it that was accepted."""
    for accepted in (scope.places.state / _STORE / _slot(scope, path)).glob("*"):
        accepted.unlink(missing_ok=True)
