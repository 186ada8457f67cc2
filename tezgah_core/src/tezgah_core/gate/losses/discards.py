"""git commands that throw away uncommitted work."""

from __future__ import annotations

import glob
from collections.abc import Iterator
from pathlib import Path

from tezgah_core.evidence.checkpoints.losses import Reach
from tezgah_core.gate.case import GateCase
from tezgah_core.gate.losses.litter import is_output
from tezgah_core.gate.losses.removals import unsaved
from tezgah_core.gate.paths import is_scratch, real, shown, within
from tezgah_core.gate.repository import Repository
from tezgah_core.sdk.effects import UNKNOWN, Run
from tezgah_core.shell.options import Options

_WHOLE_TREE = {
    "reset": ("--hard",),
    "checkout": ("--force",),
    "switch": ("--force", "--discard-changes"),
    "read-tree": ("--reset",),
    "checkout-index": ("--force",),
    "submodule deinit": ("--force",),
    "submodule update": ("--force",),
    "merge": ("--abort",),
    "rebase": ("--abort", "--skip"),
}
_BY_PATH = ("checkout", "restore", "clean")


def discard_losses(case: GateCase) -> Iterator[str]:
    for run, options in case.git_runs:
        if run.remote or options.has("--dry-run", "--help"):
            continue
        if options.subcommand == "worktree remove" and options.has("--force"):
            yield from _worktree_losses(case, run, options)
        elif options.subcommand in _BY_PATH or options.has(*_WHOLE_TREE.get(options.subcommand, ())):
            tree = options.value("--work-tree") or run.env.get("GIT_WORK_TREE") or ""
            if repository := Repository.around(run.cwd / tree, case.env):
                yield from _losses(case, repository, real(run.cwd / tree), options)


def _losses(case: GateCase, repository: Repository, folder: Path, options: Options) -> Iterator[str]:
    paths, cleans = _paths(repository, folder, options), options.subcommand == "clean"
    if not paths or is_scratch(repository.root, case.scope):
        return
    if cleans:
        yield from _cleaned_for_good(case, repository, paths, options)
        if options.has("-X"):
            return
    # A linked worktree has checkpoints of its own, even where it lies inside this one.
    shares_history = case.scope.worktree and repository.worktree.common_dir == case.scope.worktree.common_dir
    if repository.root == case.root or (within(repository.root, case.root) and not shares_history):
        yield from unsaved(case, paths, Reach.UNTRACKED if cleans else Reach.TRACKED)
    elif lost := repository.untracked(paths) if cleans else repository.edited(paths):
        yield f"this discards {lost[0]}, in a worktree of which this session takes no checkpoint"


def _paths(repository: Repository, folder: Path, options: Options) -> list[Path]:
    if options.subcommand == "restore" and options.has("--staged") and not options.has("--worktree"):
        return []
    if options.has(*_WHOLE_TREE.get(options.subcommand, ()), "--pathspec-from-file"):
        return [repository.root]
    words = options.operands or (".",) * (options.subcommand == "clean")
    if any(word.startswith(":") for word in words):
        return [repository.root]
    # git's own wildcards reach into every folder below.
    return [folder if UNKNOWN in word or glob.has_magic(word) else real(folder / word) for word in words]


def _cleaned_for_good(
    case: GateCase, repository: Repository, paths: list[Path], options: Options
) -> Iterator[str]:
    """Ignored files that the call does not name, and nested repositories."""
    takes_repositories = len(options.values("--force")) > 1
    takes_folders = options.has("-d") or bool(options.operands)
    found = repository.untracked(paths) if takes_repositories and takes_folders else []
    found = [path for path in found if (path / ".git").exists()]
    if options.has("-x", "-X"):
        found += repository.ignored(paths, options.values("--exclude") if options.has("-x") else ())
    for path in found:
        if path.is_dir() and not takes_folders:
            continue
        if (path / ".git").exists():
            if takes_repositories:
                yield f"this removes {shown(path, case.scope)}, which holds a repository's history"
        elif not is_output(path, repository.root):
            yield f"this removes {shown(path, case.scope)}, which git ignores and no build makes again"


def _worktree_losses(case: GateCase, run: Run, options: Options) -> Iterator[str]:
    here = Repository.around(run.cwd, case.env)
    for folder in here.worktrees() if here else ():
        for word in options.operands:
            named = UNKNOWN in word or folder == real(run.cwd / word) or str(folder).endswith(f"/{word}")
            tree = Repository.around(folder, case.env) if named else None
            if tree and tree.root == folder != tree.worktree.main and (tree.edited() or tree.untracked()):
                yield f"this removes the worktree {folder}, which has uncommitted work"
