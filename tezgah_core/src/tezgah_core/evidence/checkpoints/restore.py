"""Carries out a rollback's plan, between two checkpoints, so that it can be undone in turn."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from contextlib import suppress

from attrs import evolve, frozen

from tezgah_core.evidence.checkpoints.delta import read_version
from tezgah_core.evidence.checkpoints.history import RollbackBegan, RollbackEnded, take_now
from tezgah_core.evidence.checkpoints.model import ABSENT, Version, ancestors, join, parent
from tezgah_core.evidence.checkpoints.plans import Fate, Item, Plan
from tezgah_core.evidence.checkpoints.stamps import lstat
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.errors import TezgahError


@frozen
class Restored:
    """`items` are the plan's, as they turned out. `undo` is the checkpoint from just before."""

    items: list[Item]
    undo: int


def roll_back(visit: Visit, plan: Plan) -> Restored:
    acting = [item for item in plan.items if item.acts]
    named = [item.path for item in acting if item.current.ignored or item.target.ignored]
    before = take_now(visit, named).id
    # Entered first, so that a rollback that is cut short can still be undone.
    began = visit.add(RollbackBegan(f"rollback of {plan.title}", before))
    writer = _Writer(Store.open(visit.scope), os.fsencode(os.path.join(visit.root, "")))
    writer.apply(acting)
    done = f"{len(acting) - len(writer.failed)} of {len(plan.items)} paths rolled back"
    visit.add(RollbackEnded(done, began, take_now(visit, named).id))
    return Restored([writer.failed.get(item.path, item) for item in plan.items], before)


class _Writer:
    def __init__(self, store: Store, top: bytes) -> None:
        self._store = store
        self._top = top
        self.failed: dict[bytes, Item] = {}

    def apply(self, items: list[Item]) -> None:
        """`items` are in order of path, so that a folder comes before what it holds."""
        folders = [item for item in items if item.target.is_folder]
        files = [item for item in items if item.target.has_content]
        self._each(self._unlock, [item for item in items if item.current.is_folder])
        self._each(self._clear, items[::-1])
        self._each(self._make_folder, folders)
        # If this is cut short, what the ignore files hid is hidden again.
        self._each(self._write, sorted(files, key=lambda item: not item.path.endswith(b".gitignore")))
        self._each(self._set_mode, folders[::-1])

    def _each(self, work: Callable[[Item], None], items: list[Item]) -> None:
        for item in items:
            try:
                if item.path not in self.failed:
                    work(item)
            except (OSError, TezgahError) as error:
                reason = error.strerror if isinstance(error, OSError) else None
                self.failed[item.path] = evolve(item, fate=Fate.REFUSE, reason=reason or str(error))

    def _on_disk(self, path: bytes) -> Version:
        found = None if self._obstacle(path) else lstat(self._top + path)
        return read_version(self._top + path, found)[0] if found else ABSENT

    def _obstacle(self, path: bytes) -> bytes | None:
        """A link or a file that stands where one of the path's folders should."""
        for folder in ancestors(path):
            if (found := lstat(self._top + folder)) and not stat.S_ISDIR(found.st_mode):
                return folder
        return None

    def _unlock(self, item: Item) -> None:
        found = self._on_disk(item.path)
        if found.is_folder and ~found.mode & stat.S_IRWXU:
            os.chmod(self._top + item.path, stat.S_IMODE(found.mode) | stat.S_IRWXU)

    def _clear(self, item: Item) -> None:
        found, path = self._on_disk(item.path), self._top + item.path
        if found.has_content and found not in (item.current, item.target):
            raise TezgahError("it changed after the plan was made")
        if found.has_content and not item.target.has_content:
            os.unlink(path)
        elif found.is_folder and not item.target.is_folder:
            if item.target.exists or not os.listdir(path):
                os.rmdir(path)
            else:
                held = "a repository's history" if b".git" in os.listdir(path) else "other files"
                self.failed[item.path] = evolve(item, fate=Fate.LEAVE, reason=f"it still holds {held}")

    def _make_parents(self, path: bytes) -> None:
        if obstacle := self._obstacle(path):
            raise TezgahError(f"{os.fsdecode(obstacle)} is no longer a folder")
        os.makedirs(self._top + parent(path), exist_ok=True)

    def _make_folder(self, item: Item) -> None:
        self._make_parents(item.path)
        if not self._on_disk(item.path).is_folder:
            os.mkdir(self._top + item.path, stat.S_IRWXU)

    def _set_mode(self, item: Item) -> None:
        os.chmod(self._top + item.path, stat.S_IMODE(item.target.mode))

    def _write(self, item: Item) -> None:
        """Beside the file and then over it, so that neither a link nor a hard link is written through."""
        self._make_parents(item.path)
        content = self._store.content(item.target)
        draft = self._top + join(parent(item.path), b".tezgah-%s.tmp" % os.urandom(6).hex().encode())
        try:
            if item.target.is_link:
                os.symlink(content, draft)
            else:
                with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.write(content)
                os.chmod(draft, stat.S_IMODE(item.target.mode))
            os.replace(draft, self._top + item.path)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft)
