"""Who changed a worktree between which checkpoints: the ledger's calls and rollbacks, as steps."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from attrs import frozen

from tezgah_core.evidence.calls import CallBegan, CallEnded
from tezgah_core.evidence.checkpoints.model import Checkpoint, is_within
from tezgah_core.evidence.checkpoints.named import inside
from tezgah_core.evidence.checkpoints.store import Store, schema_of
from tezgah_core.evidence.checkpoints.taking import attempt
from tezgah_core.evidence.ledger import Entry, Origin, storable
from tezgah_core.evidence.sessions import find_session
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.errors import TezgahError

_PATIENCE_SECONDS = 120.0


@frozen
class RollbackBegan:
    KIND: ClassVar[str] = "rollback"
    summary: str
    checkpoint: int


@frozen
class RollbackEnded:
    """`began` is its `RollbackBegan` entry, and `after` a checkpoint."""

    KIND: ClassVar[str] = "rollback-end"
    summary: str
    began: int
    after: int


@frozen
class Step:
    """A call or a rollback. `only` is not empty for a call that can have changed no other paths.

    `brought` is what it moved in from outside. It is `doubtful` if the next prompt came before its end:
    it may have been declined, and what changed meanwhile may be the user's work.
    """

    origin: Origin
    summary: str
    before: int
    after: int
    began: float
    ended: float | None
    only: tuple[bytes, ...] = ()
    is_rollback: bool = False
    brought: tuple[bytes, ...] = ()
    doubtful: bool = False

    def covers(self, path: bytes, checkpoint: int) -> bool:
        named = not self.only or any(is_within(path, name) or is_within(name, path) for name in self.only)
        return self.before < checkpoint <= self.after and named

    @property
    def width(self) -> tuple[bool, int, float]:
        """Of two steps that overlap, the narrower one made a change that both saw."""
        return not self.only, self.after - self.before, (self.ended or float("inf")) - self.began


@frozen
class History:
    """`steps` are in the order in which they ended. `now` is the tree as it is."""

    visit: Visit
    store: Store
    now: Checkpoint
    steps: list[Step]

    @classmethod
    def of(cls, visit: Visit) -> History:
        if not schema_of(visit.root).path(visit.scope.places).exists():
            raise TezgahError(
                f"{visit.root} has no checkpoints. They are taken when an assistant works in a folder "
                "under one of tezgah's roots; `tezgah roots` lists those."
            )
        now = take_now(visit, [])
        store = Store.open(visit.scope)
        if named := store.named_lately():
            now = take_now(visit, named)
        return cls(visit, store, now, _steps(visit, store, now.id))

    def require(self, checkpoint: int) -> None:
        if self.store.time_of(checkpoint) is None:
            raise TezgahError(
                f"this worktree has no checkpoint {checkpoint}, or no longer. "
                "`tezgah checkpoints` lists them."
            )

    def moved_head(self, since: float) -> str | None:
        """The commit that was checked out at that time, if it is another now."""
        then = self.store.head(since)
        return then if then and then != self.store.head() else None

    def step_from(self, checkpoint: int) -> Step | None:
        """The call that followed a checkpoint.

        Of several, the one that changed the tree, or else the last.
        """
        following = [step for step in self.steps if step.before == checkpoint]
        return max(reversed(following), key=lambda step: step.after > step.before, default=None)


def take_now(visit: Visit, named: list[bytes]) -> Checkpoint:
    result = attempt(visit.scope, named, wait=_PATIENCE_SECONDS, mend=True)
    if result.checkpoint is None:
        raise TezgahError(
            result.notice or "another checkpoint of this worktree is still being taken. Try again."
        )
    if result.notice and result.notice not in visit.notices:
        visit.notices.append(result.notice)
    return result.checkpoint


def _steps(visit: Visit, store: Store, now: int) -> list[Step]:
    ledger, worktree = visit.ledger, visit.origin.worktree
    oldest = store.value("SELECT min(id) FROM checkpoints")
    start = ledger.connection.execute(
        "SELECT id FROM entries WHERE worktree = ? AND kind = 'call' AND time < ? ORDER BY id DESC LIMIT 1",
        (storable(worktree), store.time_of(oldest)),
    ).fetchone()
    after = start[0] if start else 0
    kinds: tuple[type[Any], ...] = (CallBegan, CallEnded, RollbackBegan, RollbackEnded)
    entries = [entry for kind in kinds for entry in ledger.find(kind, worktree=worktree, after=after)]
    ends: dict[int | None, Entry[Any]] = {}
    # A call with no reported end lasted, at most, until its session's next checkpoint.
    upcoming: dict[str, int] = {}
    found: dict[int, Step] = {}
    for entry in sorted(entries, key=lambda entry: -entry.id):
        record, session = entry.record, entry.origin.session
        if isinstance(record, CallEnded | RollbackEnded):
            ends[record.began] = entry
            upcoming[session] = record.after or upcoming.get(session, now)
        elif record.checkpoint is not None and oldest <= record.checkpoint <= now:
            end, call = ends.get(entry.id), record if isinstance(record, CallBegan) else None
            later = None if end or not call else find_session(ledger, session)
            found[end.id if end else entry.id] = Step(
                entry.origin,
                record.summary,
                record.checkpoint,
                min((end and end.record.after) or upcoming.get(session, now), now),
                entry.time,
                end.time if end else None,
                tuple(inside(visit.root, map(Path, call.only if call else ()))),
                call is None,
                tuple(inside(visit.root, map(Path, call.brought if call else ()))),
                later is not None and later.turn > entry.origin.turn,
            )
            upcoming[session] = record.checkpoint
    return [found[order] for order in sorted(found)]
