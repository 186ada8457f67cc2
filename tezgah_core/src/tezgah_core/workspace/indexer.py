"""The detached process that runs `codegraph` for one worktree and notes how that ended."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.graph import DATABASE, FOLDER, head_commit, record
from tezgah_core.workspace.store import hide, shipped

TIMEOUT_SECONDS = 600


def main() -> None:
    program, root = sys.argv[-2:]
    if hasattr(os, "nice"):
        os.nice(10)
    index(Scope(Path(root), dict(os.environ)), program)


def index(scope: Scope, program: str) -> None:
    scope.places.private(record(scope, "lock").parent.name)
    try:
        with FileLock(record(scope, "lock"), timeout=0):
            # Read first: a commit that is made meanwhile may not be in the index.
            head = head_commit(scope.worktree) if scope.worktree else ""
            _run(scope, program)
            write_atomically(record(scope, "head"), head.encode())
            record(scope, "failed").unlink(missing_ok=True)
    except Timeout:
        return
    except (OSError, TezgahError, subprocess.TimeoutExpired) as error:
        write_atomically(record(scope, "failed"), excerpt(str(error), 300).encode(errors="replace"))


def _run(scope: Scope, program: str) -> None:
    if shipped(scope, FOLDER).count(b"\0") > shipped(scope, f"{FOLDER}/.gitignore").count(b"\0"):
        raise TezgahError(f"the project tracks files in {FOLDER}/, which indexing would change")
    hide(scope, FOLDER)
    # Not `init --yes`: where it cannot watch files, its default is to install git hooks.
    verb = "sync" if (scope.root / DATABASE).exists() else "init"
    done = subprocess.run(
        [program, verb, str(scope.root)],
        cwd=scope.root,
        env=dict(scope.env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if done.returncode or not (scope.root / DATABASE).exists():
        last = done.stdout.decode(errors="replace").strip().rpartition("\n")[2]
        raise TezgahError(f"`codegraph {verb}` exited with {done.returncode}: {last}")
