"""Decides what a rollback undoes, and what it leaves alone. Nothing here writes to the worktree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby

from attrs import frozen

from tezgah_core.evidence.checkpoints.history import History, Step
from tezgah_core.evidence.checkpoints.model import ABSENT, FILE_LIMIT, LEFT_OUT, Version, is_within
from tezgah_core.evidence.checkpoints.sight import out_of_sight
from tezgah_core.evidence.checkpoints.store import DamagedBlobError


class Fate(StrEnum):
    RESTORE = "restore"
    REMOVE = "remove"
    LEAVE = "leave"
    """By choice: acting would lose what is not the call's to lose."""
    REFUSE = "refuse"
    """It should be restored, and cannot be."""


@frozen
class Item:
    path: bytes
    fate: Fate
    current: Version
    target: Version
    reason: str = ""

    @property
    def acts(self) -> bool:
        return self.fate in (Fate.RESTORE, Fate.REMOVE)


@frozen
class Plan:
    """`base` is the checkpoint that it goes back to, and `since` the time from which it undoes."""

    title: str
    base: int
    since: float
    items: list[Item]


@frozen
class Planner:
    """`paths` limit the plan. With `force`, changes that the steps did not make are undone too."""

    history: History
    paths: Sequence[bytes] = ()
    force: bool = False

    def last_call(self) -> Plan | None:
        for step in reversed(self.history.steps):
            ending = "" if step.ended else " (its end was never reported)"
            if (plan := self._plan(f"`{step.summary}`{ending}", [step])).items:
                return plan
        return None

    def last_turn(self) -> Plan | None:
        """The turn in which the user asks for an undo has changed nothing, so it is the last one that did."""
        own = self._of_session(self._session())
        for _, steps in groupby(reversed(own), key=lambda step: step.origin.turn):
            if (plan := self._plan("the last turn that changed files", list(steps))).items:
                return plan
        return None

    def whole_session(self) -> Plan | None:
        session = self._session()
        steps = self._of_session(session)
        return self._plan(f"session {session}", steps) if steps else None

    def back_to(self, checkpoint: int) -> Plan:
        history = self.history
        history.require(checkpoint)
        later = [step for step in history.steps if step.after > checkpoint]
        calls = [step for step in later if not step.is_rollback]
        first = min(calls, key=lambda step: step.before, default=None)
        steps = [s for s in later if s.is_rollback or (first and s.origin.session == first.origin.session)]
        return self._plan(f"all since checkpoint {checkpoint}", steps, checkpoint)

    def _session(self) -> str:
        """The one named in the environment, or else the last that changed something here."""
        visit = self.history.visit
        changing = (step for step in reversed(self.history.steps) if step.after > step.before)
        last = next((step.origin.session for step in changing if not step.is_rollback), "")
        return visit.env.get("TEZGAH_SESSION") or last

    def _of_session(self, session: str) -> list[Step]:
        return [
            step for step in self.history.steps if step.origin.session == session and not step.is_rollback
        ]

    def _plan(self, title: str, steps: list[Step], checkpoint: int | None = None) -> Plan:
        store, now = self.history.store, self.history.now.id
        base = checkpoint or min(step.before for step in steps)
        end = now if checkpoint else max(step.after for step in steps)
        owner = _Ownership(self.history, steps, base)
        items: list[Item] = []
        unseen: dict[int, list[Item]] = defaultdict(list)
        for path in filter(self._is_wanted, store.touched(base, end)):
            start, target, contested = owner.trace(path, whole=checkpoint is not None)
            doubt = "you or another session changed it" if contested else owner.doubt(path)
            current = store.version(path) or ABSENT
            if start is not None and (item := self._item(path, current, target or ABSENT, doubt)):
                (items if target else unseen[start]).append(item)
        for start, created in unseen.items():
            hidden = out_of_sight(self.history.visit.scope, store, start, (item.path for item in created))
            items += (item for item in created if item.path not in hidden)
        began = min((step.began for step in steps), default=store.time_of(base) or 0)
        return Plan(title, base, began, sorted(items, key=lambda item: item.path))

    def _is_wanted(self, path: bytes) -> bool:
        return not self.paths or any(is_within(path, wanted) for wanted in self.paths)

    def _item(self, path: bytes, current: Version, target: Version, doubt: str) -> Item | None:
        if current == target or (LEFT_OUT in (current, target) and current.is_folder and target.is_folder):
            return None
        if doubt and not self.force:
            why = f"{doubt}; --force undoes that too"
            return (
                Item(path, Fate.LEAVE, current, target, why)
                if current.has_content or target.has_content
                else None
            )
        if current == LEFT_OUT:
            return Item(path, Fate.LEAVE, current, target, "checkpoints leave this folder's files out")
        if target == LEFT_OUT:
            fate = Fate.LEAVE if target.ignored else Fate.REFUSE
            return Item(path, fate, current, target, "checkpoints left this folder's files out")
        if problem := self._problem(target):
            return Item(path, Fate.REFUSE, current, target, problem)
        if not (current.saved or self.force):
            return Item(
                path, Fate.LEAVE, current, target, "no checkpoint holds it as it is; --force gives it up"
            )
        return Item(path, Fate.RESTORE if target.exists else Fate.REMOVE, current, target)

    def _problem(self, target: Version) -> str:
        if not target.saved:
            return (
                f"it was over {FILE_LIMIT >> 20} MB" if target.size > FILE_LIMIT else "it could not be saved"
            )
        try:
            if target.has_content:
                self.history.store.content(target)
        except DamagedBlobError as error:
            return str(error)
        return ""


class _Ownership:
    """Which of the changes since `base` the chosen steps made."""

    def __init__(self, history: History, steps: list[Step], base: int) -> None:
        self._store = history.store
        self._base = base
        self._own = set(steps)
        self._brought = [name for step in steps for name in step.brought]
        self._has_doubts = any(step.doubtful for step in steps)
        self._seen_by: dict[int, list[Step]] = defaultdict(list)
        for step in history.steps:
            for checkpoint in range(max(step.before, base) + 1, step.after + 1):
                self._seen_by[checkpoint].append(step)

    def trace(self, path: bytes, *, whole: bool) -> tuple[int | None, Version | None, bool]:
        """The checkpoint to go back to for a path, its version there, and whether others changed it since.

        That is the one before the steps first changed it, or `base` with `whole`. None if they never did.
        """
        versions = self._store.history(path, self._base)
        first = next((since for since, _ in versions if self._is_own(path, since)), None)
        if first is None and not whole:
            return None, None, False
        start = (
            self._base if first is None or (whole and self._store.version(path, self._base)) else first - 1
        )
        target = self._store.version(path, start)
        expected = previous = target or ABSENT
        contested = False
        for since, version in versions:
            if since <= start:
                continue
            # A rollback since is nobody's work to protect.
            if any(step in self._own or step.is_rollback for step in self._authors(path, since)):
                contested |= previous != expected
                expected = version
            previous = version
        return start, target, contested or previous != expected

    def doubt(self, path: bytes) -> str:
        """Why undoing what looks like the steps' own change could lose the user's work, if it could."""
        if any(is_within(path, name) for name in self._brought):
            return "it was moved here from outside, so this may be its only copy"
        for since, _ in self._store.history(path, self._base) if self._has_doubts else ():
            authors = list(self._authors(path, since))
            if authors and all(step.doubtful for step in authors):
                return "the call may not have run, so this may be your own change"
        return ""

    def _is_own(self, path: bytes, checkpoint: int) -> bool:
        return any(step in self._own for step in self._authors(path, checkpoint))

    def _authors(self, path: bytes, checkpoint: int) -> Iterator[Step]:
        """Calls of one session that ran side by side share a change.

        Another session's narrower call keeps it.
        """
        steps = [step for step in self._seen_by[checkpoint] if step.covers(path, checkpoint)]
        narrowest = min(steps, key=lambda step: step.width, default=None)
        for step in steps:
            if narrowest and (step.origin.session == narrowest.origin.session or narrowest.is_rollback):
                yield step
