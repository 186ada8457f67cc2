"""What a call changed in the worktree, and whose doing that was."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tezgah_core.evidence.calls import Cause, Changed
from tezgah_core.evidence.checkpoints import api as checkpoints
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.effects import UNKNOWN, Effect, Reading, Run

_PATHS_KEPT = 50
_KEEPS_TREE = frozenset(
    [
        "cd",
        "echo",
        "printf",
        "true",
        "false",
        ":",
        "exit",
        "set",
        "export",
        "pwd",
        "sleep",
        "wait",
        "cat",
        "head",
        "tail",
        "grep",
        "egrep",
        "rg",
        "tee",
        "wc",
        "sort",
        "uniq",
        "cut",
        "tr",
        "ls",
        "less",
        "more",
        "jq",
        "diff",
        "test",
        "[",
        "date",
        "which",
        "column",
        "nl",
        "gh",
    ]
)
_GIT_MOVES = frozenset(
    [
        "pull",
        "checkout",
        "switch",
        "stash",
        "reset",
        "restore",
        "clean",
        "clone",
        "worktree",
        "submodule",
        "bisect",
    ]
)
_GIT_EDITS = frozenset(["apply", "am", "merge", "rebase", "revert", "cherry-pick", "mv", "rm"])
_LOGS = (".log", ".txt", ".out", ".xml", ".tap")


def git_verb(run: Run) -> str | None:
    if run.program != "git":
        return None
    words = iter(run.arguments)
    for word in words:
        if word in ("-C", "-c", "--git-dir", "--work-tree"):
            next(words, None)
        elif not word.startswith("-"):
            return word
    return None


def may_write(run: Run) -> bool:
    """Beyond the writes that the reading names."""
    if run.program == "git":
        return git_verb(run) in _GIT_MOVES | _GIT_EDITS
    return run.program not in _KEEPS_TREE


def named_paths(reading: Reading) -> list[Path]:
    paths = (effect.path for effect in reading.effects if not isinstance(effect, Run))
    return [path for path in paths if UNKNOWN not in str(path)]


def cause_of(reading: Reading, others: Sequence[Run]) -> Cause:
    """`others` are the call's programs that are not checks."""
    writers = [run for run in others if may_write(run)]
    moves = [
        run
        for run in writers
        if git_verb(run) in _GIT_MOVES or (run.program, *run.arguments[:1]) == ("tezgah", "rollback")
    ]
    if len(moves) < len(writers) or (reading.writes and not moves):
        return Cause.EDIT
    if moves:
        return Cause.MOVE
    commits = any(git_verb(run) == "commit" for run in others)
    return Cause.HOOK if commits and not reading.removals else Cause.EDIT


def observed_change(
    visit: Visit, cause: Cause, before: checkpoints.Checkpoint, after: checkpoints.Checkpoint
) -> Changed | None:
    found = checkpoints.changes(visit.scope, before.id, after.id) if before.id != after.id else []
    code = [os.fsdecode(change.path) for change in found if change.is_code]
    prose = [os.fsdecode(change.path) for change in found if not change.is_code]
    if not found:
        return None
    return Changed(cause, tuple(code[:_PATHS_KEPT]), tuple(prose[:_PATHS_KEPT]), before.digest, after.digest)


def declared_change(root: Path, reading: Reading, after: str | None = None) -> Changed | None:
    """With no two checkpoints to compare, only the files that the call names are known to have changed."""
    real = (Path(os.path.realpath(path.parent), path.name) for path in named_paths(reading))
    names = [path.relative_to(root).as_posix() for path in real if path.is_relative_to(root)][:_PATHS_KEPT]
    code = tuple(
        name for name in names if checkpoints.is_code(os.fsencode(name)) and not name.endswith(_LOGS)
    )
    prose = tuple(name for name in names if name not in code)
    return Changed(Cause.EDIT, code, prose, None, after) if names else None


def writes_after(later: Sequence[Effect], checks: Sequence[Run], change: Changed | None, root: Path) -> bool:
    """Whether the effects that follow a check in its call leave another tree than the one that it saw."""
    runs = [effect for effect in later if isinstance(effect, Run) and effect not in checks]
    if any(git_verb(run) == "stash" and "list" not in run.arguments for run in runs):
        return True
    if not (change and change.code):
        return False
    changed = [root / name for name in change.code if not name.endswith(_LOGS)]
    named = [effect.path for effect in later if not isinstance(effect, Run)]
    if any(UNKNOWN in str(path) or file.is_relative_to(path) for path in named for file in changed):
        return True
    # A program such as `rm` is already accounted for by the paths that it names.
    return bool(changed) and not named and any(map(may_write, runs))
