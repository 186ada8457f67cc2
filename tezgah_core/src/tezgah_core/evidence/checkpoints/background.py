"""Takes a checkpoint that nobody waits for. `python -m` runs one for the worktree that it is given."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tezgah_core.evidence.checkpoints.store import FOLDER, schema_of
from tezgah_core.settings.places import VARIABLES
from tezgah_core.settings.scope import Scope

PATIENCE_SECONDS = 600.0
_PAUSE_SECONDS = 2.0
# git's index takes about 80 bytes a file, so this is near 2,000 files.
_LARGE_INDEX = 160_000
_PASSED_ON = (*VARIABLES, "PATH", "PYTHONPATH", "SYSTEMROOT", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")


def weight(scope: Scope) -> int:
    """0 for a small tree. It is known without reading the tree."""
    try:
        return (scope.worktree.git_dir / "index").stat().st_size // _LARGE_INDEX if scope.worktree else 0
    except OSError:
        return 0


def is_due(scope: Scope, purpose: str) -> bool:
    """True at most once in a pause, for all processes together. A larger tree has a longer pause."""
    mark = schema_of(scope.root).path(scope.places).with_suffix(f".sqlite-{purpose}")
    with suppress(OSError):
        if 0 <= time.time() - mark.stat().st_mtime < _PAUSE_SECONDS + weight(scope) / 4:
            return False
    try:
        scope.places.private(FOLDER)
        mark.touch(mode=0o600)
    except OSError:
        return False
    return True


def in_process(scope: Scope) -> None:
    """A long scan outlives a hook this way, and takes neither a worker's memory nor its interpreter."""
    import subprocess

    with suppress(OSError):
        child = subprocess.Popen(
            (sys.executable, "-P", "-m", __name__, scope.root),
            env={name: scope.env[name] for name in _PASSED_ON if name in scope.env},
            cwd=scope.root.anchor,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=child.wait, daemon=True).start()


if __name__ == "__main__":
    from tezgah_core.evidence.checkpoints.taking import attempt

    attempt(Scope(Path(sys.argv[1]), dict(os.environ)), wait=PATIENCE_SECONDS)
