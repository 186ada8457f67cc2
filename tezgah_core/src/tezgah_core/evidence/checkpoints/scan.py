"""Compares a worktree with its last checkpoint, and stores the difference as the next one."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from threading import Thread

from attrs import evolve, frozen

from tezgah_core.evidence.checkpoints.delta import Delta
from tezgah_core.evidence.checkpoints.listing import Listing, in_repository, list_tree
from tezgah_core.evidence.checkpoints.model import ABSENT, LEFT_OUT, ROOT, Checkpoint, ancestors
from tezgah_core.evidence.checkpoints.named import find_unlisted
from tezgah_core.evidence.checkpoints.retention import Retention
from tezgah_core.evidence.checkpoints.stamps import Watch, load_names, lstat, save_names, stamp
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.evidence.ledger import Ledger, storable
from tezgah_core.settings.git import GitError
from tezgah_core.settings.scope import Scope

# Below this many files, a thread for git costs more than it saves.
_WORTH_A_THREAD = 1_000


@frozen
class Scanned:
    """`trouble` says why git's list could not be had, so that only known and named files were looked at."""

    checkpoint: Checkpoint
    trouble: str = ""


def scan(store: Store, scope: Scope, named: Sequence[bytes], wait: float) -> Scanned:
    """Raises `OutOfTimeError` or SQLite's error, and then has stored nothing."""
    deadline = time.monotonic() + wait
    with store.writing(wait):
        return _Scan(store, scope, deadline).run(named)


class _Scan:
    def __init__(self, store: Store, scope: Scope, deadline: float) -> None:
        self._store = store
        self._scope = scope
        self._top = os.fsencode(os.path.join(scope.root, ""))
        quota = scope.config.read(Retention).quota
        self._delta = Delta(store, self._top, deadline, quota, partial(_first_id, store, scope))
        self._files, self._folders, self._rules, self._markers = (
            Watch.load(store, title) for title in ("files", "folders", "rules", "markers")
        )
        self._known = Listing(
            self._files.names,
            self._folders.names,
            load_names(store, "hidden"),
            load_names(store, "left out"),
            self._rules.names,
            self._markers.names,
        )
        self._listing = self._known
        self._head: str | None = None
        self._trouble = ""

    def run(self, named: Sequence[bytes]) -> Scanned:
        folders = self._folders.changed(self._top)
        rules, markers = self._rules.changed(b""), self._markers.changed(b"")
        work = partial(self._files.changed, self._top)
        if folders or rules or markers or ROOT in self._known.left_out or not self._known.folders:
            files = self._beside(work, partial(self._list, folders, bool(rules), bool(markers)))
            self._enter_listing(rules + markers)
        else:
            files = work()
        extra = self._enter_named(named)
        self._enter_changed(
            (self._files, self._listing.files + extra if extra else self._listing.files, files),
            (self._folders, self._listing.folders, folders),
        )
        if self._listing.left_out != self._known.left_out:
            save_names(self._store, "left out", self._listing.left_out)
            for folder in self._listing.left_out:
                self._delta.enter(folder, LEFT_OUT)
        return Scanned(self._delta.finish(), self._trouble)

    def _beside(self, work: Callable[[], list[bytes]], listing: Callable[[], None]) -> list[bytes]:
        if len(self._files.names) < _WORTH_A_THREAD:
            listing()
            return work()
        thread = Thread(target=listing, daemon=True)
        thread.start()
        try:
            return work()
        finally:
            thread.join()

    def _list(self, changed: list[bytes], new_rules: bool, new_markers: bool) -> None:
        scope, known = self._scope, self._known
        # This stands unless git gives a better answer.
        self._listing = evolve(known, left_out=[ROOT])
        if scope.worktree is None:
            return
        trusted = Listing() if new_rules or ROOT in known.left_out else known
        try:
            self._listing = list_tree(scope, scope.worktree, trusted, changed)
            if new_markers or not trusted.folders:
                head = in_repository(scope.worktree, scope.env, "rev-parse", "--quiet", "--verify", "HEAD")
                self._head = head.decode().strip()
        except GitError as error:
            self._trouble = str(error)

    def _enter_listing(self, changed: list[bytes]) -> None:
        listing = self._listing
        for watch, names in ((self._rules, listing.rules), (self._markers, listing.markers)):
            stale = watch.added_and_dropped(names)[0].union(changed)
            watch.save(names, {name: stamp(lstat(name), self._delta.began_ns) for name in stale})
        if listing.hidden != self._known.hidden:
            save_names(self._store, "hidden", listing.hidden)
        if self._head is not None:
            self._store.set_head(self._head)

    def _enter_changed(self, *groups: tuple[Watch, list[bytes], list[bytes]]) -> None:
        moves = [watch.added_and_dropped(names) for watch, names, _ in groups]
        unlisted = set(self._known.left_out).union(*(dropped for _, dropped in moves))
        # A path that left the list and is still there has become ignored, unless it only changed its kind.
        if unlisted := unlisted.difference(self._listing.left_out):
            for path in unlisted.difference(*(names for _, names, _ in groups)):
                self._delta.read(path, ignored=True)
        back = set(self._known.left_out).difference(self._listing.left_out)
        for (watch, names, changed), (added, dropped) in zip(groups, moves, strict=True):
            stale = added.union(changed, back.intersection(names) if back else ()) - dropped
            watch.save(names, {path: self._read_listed(path) for path in sorted(stale)})

    def _read_listed(self, path: bytes) -> int:
        if path in self._listing.left_out:
            return stamp(self._delta.lstat(path), self._delta.began_ns)
        return self._delta.read(path)

    def _enter_named(self, named: Sequence[bytes]) -> list[bytes]:
        """Returns the paths to watch from now on as if they were listed, where git gives no list."""
        store, delta = self._store, self._delta
        # A call such as `git clean -x` has its files named before it runs, but not when it ends.
        for path in store.named_lately(present=True):
            if delta.lstat(path) is None:
                delta.read(path)
        if not named:
            return []
        is_listed = _membership(self._listing)
        found = find_unlisted(self._top, named, is_listed)
        above = {path for name in named for path in ancestors(name) if path and not is_listed(path)}
        paths = found.paths + [
            path for path in above if not delta.lstat(path) or store.version(path) == ABSENT
        ]
        passed_over = [path for path in found.rebuilt + found.over_limit if os.path.isdir(self._top + path)]
        for folder in set(passed_over).difference(self._listing.left_out):
            delta.enter(folder, evolve(LEFT_OUT, ignored=True))
        if ROOT in self._listing.left_out:
            return list(dict.fromkeys(paths))
        for path in paths:
            delta.read(path, ignored=True)
        store.add_named(paths + passed_over)
        return []


def _membership(listing: Listing) -> Callable[[bytes], bool]:
    """Most calls name a file or two, for which searching the lists is cheaper than making a set of them."""
    groups: list[Iterable[bytes]] = [listing.folders, listing.files]
    asked = 0

    def is_listed(path: bytes) -> bool:
        nonlocal asked
        asked += 1
        if asked == 8:
            groups[:] = [set(group) for group in groups]
        return any(path in group for group in groups)

    return is_listed


def _first_id(store: Store, scope: Scope) -> int:
    """After a store was lost, the ids that the ledger still names must not come to mean other trees."""
    store.set_note("root", os.fsencode(scope.root))
    ledger = Ledger.existing(scope.places)
    if ledger is None:
        return 1
    query = """
        SELECT max(coalesce(json_extract(data, '$.checkpoint'), json_extract(data, '$.after'), 0))
        FROM entries WHERE worktree = ? AND kind IN ('call', 'result', 'rollback', 'rollback-end')
    """
    return int(ledger.connection.execute(query, (storable(str(scope.root)),)).fetchone()[0] or 0) + 1
