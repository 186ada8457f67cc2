"""Gathers what a reviewer needs to know of one session. All of its text is redacted."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.evidence.calls import Changed
from tezgah_core.evidence.checkpoints.api import latest
from tezgah_core.evidence.checkpoints.diffs import status_of, visible_changes
from tezgah_core.evidence.checkpoints.history import History
from tezgah_core.evidence.checkpoints.kinds import is_code
from tezgah_core.evidence.checkpoints.model import ABSENT, Change, Version
from tezgah_core.evidence.checks.model import CheckRun, Counts, Kind, Result
from tezgah_core.evidence.ledger import Origin
from tezgah_core.evidence.redaction import redact
from tezgah_core.evidence.refusals import Refusal, held_calls
from tezgah_core.evidence.sessions import SessionRow
from tezgah_core.evidence.standing import Freshness, in_order
from tezgah_core.evidence.visit import Visit
from tezgah_core.reports.log import Selection, read_lines
from tezgah_core.settings.scope import Scope
from tezgah_core.stop.claims import Statements, Topic
from tezgah_core.stop.gathering import gather
from tezgah_core.stop.records import Answer, ReplyJudged
from tezgah_core.stop.support import Standing, weigh
from tezgah_core.stop.wording import claimed, finding, shown

FORMAT = 1
EVENTS_SHOWN = 2_000
_TIMELINE = (
    "turn",
    "call",
    "result",
    "change",
    "check",
    "job-end",
    "stop",
    "deny",
    "grant",
    "rollback",
    "crash",
)


@frozen
class FileLine:
    """`status` is added, modified or deleted, or only "changed" once its checkpoints are gone."""

    path: str
    status: str


@frozen
class CheckLine:
    """`fresh` says that the code is still as the check saw it. None where that is unknown."""

    time: float
    kind: Kind
    scope: str
    command: str
    result: Result
    counts: Counts | None
    fresh: bool | None


@frozen
class ClaimLine:
    time: float
    claim: str
    verdict: Standing
    unsupported: bool
    evidence: str
    answer: Answer


@frozen
class RefusalLine:
    time: float
    rule: str
    decision: str
    call: str
    held: bool


@frozen
class Event:
    time: float
    kind: str
    summary: str
    outcome: str


@frozen
class Receipt:
    """`problems` are why `--check` fails. They are judged on the tree as it is now."""

    version: int
    session: str
    host: str
    worktree: str
    started: float
    problems: list[str]
    files: list[FileLine]
    checks: list[CheckLine]
    claims: list[ClaimLine]
    refusals: list[RefusalLine]
    timeline: list[Event]


def make_receipt(here: Visit, session: SessionRow) -> Receipt:
    ledger = here.ledger
    query = "SELECT DISTINCT worktree FROM entries WHERE session = ? AND kind IN ('call', 'change', 'check')"
    worktrees = dict.fromkeys(
        (session.worktree, *(row[0] for row in ledger.connection.execute(query, (session.id,))))
    )
    problems: list[str] = []
    files: list[FileLine] = []
    checks: list[CheckLine] = []
    for worktree in worktrees:
        scope = Scope(Path(worktree), here.env)
        # Where there are no checkpoints to compare with, a new one would tell nothing.
        blind = not (os.path.isdir(worktree) and latest(scope))
        visit = evolve(here, scope=scope, origin=Origin(worktree, session.host, session.id), dry=blind)
        changed, unreported = _files(visit)
        folder = "" if worktree == session.worktree else f"{worktree}/"
        files += (FileLine(redact(f"{folder}{path}"), status) for path, status in sorted(changed.items()))
        checks += _checks(visit)
        problems += _unproven(visit, unreported)
    held = {entry.id: entry.record for entry in held_calls(ledger, session.id)}
    problems += (f"A call is held for the user: `{call.summary}`." for call in held.values())
    refusals = [
        RefusalLine(
            entry.time, entry.record.rule, entry.record.decision, entry.record.summary, entry.id in held
        )
        for entry in reversed(ledger.find(Refusal, session=session.id))
    ]
    lines = read_lines(ledger, Selection(session.id, kinds=_TIMELINE), limit=EVENTS_SHOWN)
    events = [
        Event(at.time, at.kind, at.summary, at.outcome) for at in lines if at.kind != "call" or at.outcome
    ]
    checks.sort(key=lambda check: check.time)
    about = (session.id, session.host, redact(session.worktree), session.started)
    return Receipt(FORMAT, *about, problems, files, checks, list(_claims(here, session)), refusals, events)


def _files(visit: Visit) -> tuple[dict[str, str], list[str]]:
    """Each file's status, and the code that was changed by calls whose end was never reported."""
    origin = visit.origin
    entries = [
        one
        for one in visit.ledger.find(Changed, session=origin.session)
        if one.origin.worktree == origin.worktree
    ]
    named = {name: "changed" for entry in entries for name in (*entry.record.code, *entry.record.prose)}
    if visit.dry:
        return named, []
    history, unreported = History.of(visit), []
    first: dict[bytes, Version | None] = {}
    last: dict[bytes, Change] = {}
    for step in history.steps:
        if step.origin.session != origin.session or step.after <= step.before:
            continue
        for change in visible_changes(visit.scope, history.store, step.before, step.after):
            if step.covers(change.path, step.after):
                first.setdefault(change.path, change.before)
                last[change.path] = change
                if not step.ended and not change.ignored and is_code(change.path):
                    unreported.append(os.fsdecode(change.path))
    oldest = min((step.began for step in history.steps), default=float("inf"))
    forgotten = (entry.record for entry in entries if entry.time < oldest)
    statuses = {name: "changed" for record in forgotten for name in (*record.code, *record.prose)}
    for path, change in last.items():
        if (first[path] or ABSENT) != change.after:
            statuses[os.fsdecode(path)] = status_of(evolve(change, before=first[path]))
    return statuses, unreported


def _checks(visit: Visit) -> Iterator[CheckLine]:
    freshness = Freshness(visit, None if visit.dry else latest(visit.scope))
    for entry in in_order(visit.ledger.find(CheckRun, session=visit.origin.session)):
        run, check = entry.record, entry.record.check
        if entry.origin.worktree == visit.origin.worktree:
            yield CheckLine(
                entry.time, check.kind, check.scope, check.command, run.result, run.counts, freshness.of(run)
            )


def _claims(visit: Visit, session: SessionRow) -> Iterator[ClaimLine]:
    for entry in reversed(visit.ledger.find(ReplyJudged, session=session.id)):
        for ruling in entry.record.rulings:
            words = "changed code, with no claim" if ruling.implied else claimed(ruling.claim)
            yield ClaimLine(
                entry.time, words, ruling.standing, ruling.unsupported, shown(ruling), entry.record.answer
            )


def _unproven(visit: Visit, unreported: list[str]) -> Iterator[str]:
    """The whole session's work, and what its last reply claimed without support.

    No admission excuses either.
    """
    reply = visit.ledger.latest(ReplyJudged, session=visit.origin.session, worktree=visit.origin.worktree)
    rulings = reply.record.rulings if reply else ()
    claims = tuple(one.claim for one in rulings if one.unsupported and one.claim.topic is not Topic.DONE)
    said = Statements(claims)
    facts = gather(visit, said)
    facts = evolve(facts, changed=(*facts.changed, *unreported), has_runner=True)
    for ruling in weigh(said, facts):
        if ruling.implied and ruling.standing is Standing.DISCLOSED:
            yield "The session changed code, and its check is still running in the background."
        elif ruling.unsupported:
            yield f"The session changed code, but {shown(ruling)}." if ruling.implied else finding(ruling)
