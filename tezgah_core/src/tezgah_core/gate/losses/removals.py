"""Removed files that no checkpoint would bring back."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from tezgah_core.evidence.checkpoints.api import unrecoverable
from tezgah_core.evidence.checkpoints.losses import Reach
from tezgah_core.gate.case import GateCase
from tezgah_core.gate.losses.litter import TABLE, is_litter, is_output
from tezgah_core.gate.paths import is_known, is_scratch, known_part, real, shown, targets, within
from tezgah_core.gate.repository import Repository
from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Remove, Run, Write
from tezgah_core.shell.options import parse
from tezgah_core.shell.selecting import selecting_find

_INTO_TRASH = ("trash", "trash-put")
_LASTING_MACHINES = {"ssh", "kubectl", "oc"}
_SELECT_ALL = {"-type", "-mindepth", "-maxdepth", "-depth", "-xdev", "-print", "-print0", "-delete"}


def removal_losses(case: GateCase) -> Iterator[str]:
    inside: list[Path] = []
    for path, wholesale in _removed(case):
        if path != case.root and within(path, case.root) and ".git" not in path.relative_to(case.root).parts:
            inside.append(path)
        elif loss := _loss_elsewhere(case, path, wholesale):
            yield loss
    yield from unsaved(case, inside, Reach.ALL)
    yield from _remote_losses(case)


def unsaved(case: GateCase, paths: Sequence[Path], reach: Reach) -> Iterator[str]:
    """Takes the checkpoint that lets a discard run unasked, and words what it does not hold."""
    for loss in unrecoverable(case.visit, paths, reach) if paths else ():
        yield f"{shown(loss.path, case.scope)} would be lost: it {loss.why}"


def _removed(case: GateCase) -> Iterator[tuple[Path, bool]]:
    """Each path, and whether it goes with all that a folder holds."""
    run: Run | None = None
    made: set[Path] = set()
    for effect in case.reading.effects:
        if isinstance(effect, Run):
            run = effect
        elif isinstance(effect, Write):
            made.add(effect.path)
        elif not (effect.moved_to or (run and run.program in _INTO_TRASH)):
            if effect.path in made and not os.path.lexists(real(effect.path)):
                continue
            if is_known(effect.path):
                wholesale = effect.recursive or bool(
                    effect.pattern and effect.path.name in ("*", ".*", "*.*")
                )
                yield from ((path, wholesale) for path in targets(effect))
            else:
                yield from ((path, True) for path in _selected(case, effect, run))


def _selected(case: GateCase, removal: Remove, run: Run | None) -> list[Path]:
    """For a path that only running the call would show."""
    folder, find = real(known_part(removal.path)), run and selecting_find(run)
    tests = {word for word in find.arguments if word.startswith("-")} if find else set()
    if "-empty" in tests or not (find or removal.recursive):
        return []
    if not within(folder, case.root):
        # `cd "$DIR" && rm -rf build` says nothing about where it happens.
        unread = folder == folder.parent and not find
        litter = removal.names and all(
            is_litter(Path(name), case.scope.places.home) for name in removal.names
        )
        return [] if unread or litter else [folder / removal.path.name]
    if removal.names:
        return targets(removal)
    if run and run.program == "rsync":
        return [folder]
    # Behind any other test or variable the call is unread, and runs after the ordinary checkpoint.
    return [folder] if find and tests - {"-exec", "-rf", "-f", "-r"} <= _SELECT_ALL else []


def _loss_elsewhere(case: GateCase, path: Path, wholesale: bool) -> str | None:
    scope = case.scope
    if within(case.root, path):
        return f"this removes {path}, and the whole project with its history" if wholesale else None
    if is_scratch(path, scope) or is_litter(path, scope.places.home):
        return None
    if ".git" in path.parts:
        below = path.parts[path.parts.index(".git") + 1 :]
        holds_history = not below or (below[0] in table(TABLE)["history"] and path.suffix != ".lock")
        found = holds_history and (os.path.lexists(path) or not within(path, case.root))
        return f"this removes {shown(path, scope)}, which holds a repository's history" if found else None
    if not wholesale or path.is_symlink():
        return None
    other = Repository.around(path.parent, case.env)
    if other and is_output(path, other.root) and other.ignores(path / "file"):
        return None
    return f"this removes {path}, which lies outside the project, where no checkpoint is taken"


def _remote_losses(case: GateCase) -> Iterator[str]:
    for run in case.runs:
        if run.program == "rm" and run.remote and _LASTING_MACHINES.intersection(run.wrappers):
            options = parse(run)
            for path in map(Path, options.operands if options.has("--recursive") else ()):
                if not (path.is_relative_to("/tmp") or is_litter(path, case.scope.places.home)):
                    yield f"this removes {path} on another machine"
