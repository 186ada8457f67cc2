"""Writes a plan so that it happens whole or not at all, even if the process is killed."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen
from cattrs.preconf.json import make_converter
from filelock import FileLock, Timeout

from tezgah_core.install import disk
from tezgah_core.install.disk import BlockedError, Node
from tezgah_core.install.draft import Change
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.places import Places

FORMAT = 1
_LOCK_SECONDS = 60


@frozen
class Journal:
    """`folders` are removed afterwards if they are empty.

    After a kill, a plan that unwires a host is undone and any other is finished. Either way the record then
    names every file that may hold an entry of ours, even one that was edited in the meantime.
    """

    changes: tuple[Change, ...]
    folders: tuple[Path, ...]
    unwires: bool
    version: int = FORMAT


def journal_path(places: Places) -> Path:
    return places.state / "install" / "journal.json"


@contextmanager
def exclusively(places: Places) -> Iterator[bool]:
    """Holds the installer's lock. Yields whether an interrupted run had to be settled first."""
    try:
        with FileLock(places.private("install") / "lock", timeout=_LOCK_SECONDS):
            yield _recover(places)
    except Timeout as error:
        raise TezgahError("another tezgah command is changing the wiring. Let it finish first.") from error


def commit(places: Places, journal: Journal) -> Path | None:
    """Returns the folder of the backups, if any file needed one."""
    if not journal.changes:
        return None
    backups = _back_up(places, journal.changes)
    write_atomically(journal_path(places), make_converter().dumps(journal).encode(), 0o600)
    try:
        for change in journal.changes:
            _write(change)
    except BaseException:
        _settle(places, journal, undo=True)
        raise
    _close(places, journal)
    return backups


def _write(change: Change) -> None:
    if disk.digest(disk.read(change.path)) != disk.digest(change.before):
        raise BlockedError(f"{change.path} changed just now, so nothing was written. Run the command again.")
    try:
        disk.write(change.path, change.after)
    except OSError as error:
        raise BlockedError(f"{change.path} cannot be written: {error.strerror}. All was undone.") from error


def _recover(places: Places) -> bool:
    path = journal_path(places)
    if not path.exists():
        return False
    try:
        data = json.loads(path.read_bytes())
        if data["version"] != FORMAT:
            raise ValueError("another version of tezgah wrote it")
        journal = make_converter().structure(data, Journal)
    except (ValueError, LookupError, TypeError, ExceptionGroup) as error:
        raise TezgahError(f"{path} cannot be read: {error}. Remove it, then run `tezgah doctor`.") from error
    _settle(places, journal, undo=journal.unwires)
    return True


def _settle(places: Places, journal: Journal, *, undo: bool) -> None:
    for change in reversed(journal.changes) if undo else journal.changes:
        start, end = (change.after, change.before) if undo else (change.before, change.after)
        if end and end.link:
            # The plan may have put a folder in this link's place.
            disk.remove_empty(folder for folder in journal.folders if folder.is_relative_to(change.path))
        under_link = disk.real(change.path.parent) != change.path.parent
        if under_link or (change.path.is_dir() and not change.path.is_symlink()):
            continue
        found = disk.read(change.path)
        if disk.digest(found) == disk.digest(start) or (change.precious and _cut_short(found, change)):
            disk.write(change.path, end)
    for folder in {change.path.parent for change in journal.changes}:
        for draft in folder.glob(".tezgah-*.tmp"):
            draft.unlink()
    _close(places, journal)


def _cut_short(found: Node | None, change: Change) -> bool:
    """Some files are written in place, and a kill can leave just the start of one."""
    sides = [side.content for side in (change.before, change.after) if side]
    if not found or found.link or found.content in sides:
        return False
    return any(content.startswith(found.content) for content in sides)


def _close(places: Places, journal: Journal) -> None:
    disk.remove_empty(journal.folders)
    journal_path(places).unlink()


def _back_up(places: Places, changes: Sequence[Change]) -> Path | None:
    precious = [(change.path, change.before) for change in changes if change.precious and change.before]
    if not precious:
        return None
    folder = places.private("backups", f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")
    for path, node in precious:
        base = next((home for home in (places.home, disk.real(places.home)) if home in path.parents), None)
        disk.write(folder / path.relative_to(base or path.anchor), node)
    return folder
