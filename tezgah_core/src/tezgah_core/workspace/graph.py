"""The code graph's index: how fresh it is, and having it brought up to date in the background."""

from __future__ import annotations

import os
import sys
from enum import StrEnum
from pathlib import Path

from tezgah_core.evidence.visit import digest
from tezgah_core.settings.features import Availability, feature_state, find_program
from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.worktree import Worktree

FOLDER = ".codegraph"
DATABASE = f"{FOLDER}/codegraph.db"

# The indexer needs no key, and must not report on the user's code.
_INHERITED = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "LANG")
_read = until_changed(read_text)


class Index(StrEnum):
    CURRENT = "✓"
    BEHIND = "↻"
    MISSING = "✗"
    UNKNOWN = "?"
    UNUSED = "–"


def index_state(scope: Scope) -> Index:
    """Compares HEAD with the commit that was last indexed. It starts no process."""
    if not scope.worktree or feature_state(scope, "graph") is not Availability.ON:
        return Index.UNUSED
    if not os.path.exists(scope.root / DATABASE):
        return Index.MISSING
    indexed, head = _read(record(scope, "head")), head_commit(scope.worktree)
    if not (indexed and head):
        return Index.UNKNOWN
    return Index.CURRENT if indexed == head else Index.BEHIND


def has_index(scope: Scope) -> bool:
    return index_state(scope) not in (Index.UNUSED, Index.MISSING)


def last_failure(scope: Scope) -> str:
    return _read(record(scope, "failed")) or ""


def record(scope: Scope, name: str) -> Path:
    return scope.places.state / "graph-v1" / f"{digest(str(scope.root))}.{name}"


def start_indexing(scope: Scope) -> None:
    """Returns at once. The indexer outlives the hook, and leaves quietly if another is at work."""
    import subprocess
    import threading

    if scope.root == scope.places.home or not os.access(scope.root, os.W_OK):
        return
    env = {name: value for name, value in scope.env.items() if name in _INHERITED or name.startswith("XDG_")}
    env.update((name, value) for name, value in scope.env.items() if name.startswith("TEZGAH_NO_"))
    packages = str(Path(__file__).parents[2])
    boot = (
        "import site,sys; site.addsitedir(sys.argv[1]); import tezgah_core.workspace.indexer as i; i.main()"
    )
    program = find_program(scope.env, "codegraph") or "codegraph"
    process = subprocess.Popen(
        [sys.executable, "-I", "-c", boot, packages, program, str(scope.root)],
        env={**env, "DO_NOT_TRACK": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()


def head_commit(worktree: Worktree) -> str:
    """Empty before the first commit, and where refs are not kept as files."""
    head = (_read(worktree.git_dir / "HEAD") or "").strip()
    if not head.startswith("ref: "):
        return head
    name = head.removeprefix("ref: ")
    loose = worktree.common_dir / name
    if name.startswith("refs/") and ".." not in name and loose.is_file():
        return (_read(loose) or "").strip()
    return (_packed(worktree.common_dir / "packed-refs") or {}).get(name, "")


@until_changed
def _packed(path: Path) -> dict[str, str]:
    rows = (line.partition(" ") for line in read_text(path).splitlines())
    return {name: commit for commit, _, name in rows if name.startswith("refs/heads/")}
