"""The `Harness` that hosts are given: it finds the session, then hands each verb to its package.

Each verb imports its own package, so that a hook with no worker loads only what it needs.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from attrs import evolve

from tezgah_core.evidence import database, sessions
from tezgah_core.evidence.ledger import SCHEMA, Ledger, storable
from tezgah_core.evidence.visit import Visit
from tezgah_core.runtime.plugins import Host, Plugins
from tezgah_core.runtime.reminders import first_time
from tezgah_core.runtime.visits import home_scope, origin_of
from tezgah_core.sdk.events import (
    JobEnd,
    Prompt,
    Session,
    SessionEnd,
    SessionStart,
    ToolCall,
    ToolResult,
    TurnEnd,
)
from tezgah_core.sdk.verdicts import Context, Decision, StopVerdict, Verdict
from tezgah_core.settings.scope import Scope

if TYPE_CHECKING:
    from tezgah_core.runtime.dispatch import Request
    from tezgah_core.sdk.status import Redraw, StatusLine

T = TypeVar("T")
Answer = TypeVar("Answer", Context, Verdict, StopVerdict)

NESTED = "TEZGAH_NESTED"
"""Set for a host that tezgah itself asks one question.

It gets no contract and no Stop rule; the gate holds.
"""

PAYLOAD_LIMIT = 16 * 2**20
_TOO_LARGE = "This call is over 16 MiB, which is more than tezgah reads. Split it into smaller calls."


class CoreHarness:
    """`visit` is the latest one that was opened, so that a fault can be entered under its session."""

    def __init__(self, plugins: Plugins, host: Host, request: Request) -> None:
        self._plugins = plugins
        self._host = host
        self._request = request
        self._notices = [request.trouble] if request.trouble else []
        self.visit: Visit | None = None

    def arm(self, event: SessionStart | Prompt) -> Context:
        return self._answer(event.session, partial(_arm, event=event), Context())

    def gate(self, call: ToolCall) -> Verdict:
        if len(self._request.payload) > PAYLOAD_LIMIT:
            return self._answer(call.session, lambda _: Verdict(Decision.DENY, _TOO_LARGE, "size"), Verdict())
        return self._answer(call.session, partial(_gate, call=call), Verdict())

    def record(self, event: ToolResult | JobEnd | SessionEnd) -> Context:
        session = event.call.session if isinstance(event, ToolResult) else event.session
        return self._answer(session, partial(_record, event=event), Context())

    def stop(self, event: TurnEnd) -> StopVerdict:
        return self._answer(event.session, partial(_stop, event=event), StopVerdict())

    def render(self, event: Redraw) -> StatusLine:
        from tezgah_core.sdk.status import StatusLine
        from tezgah_core.status.line import render

        return self._within(event.session, partial(render, event=event), StatusLine(), dry=True)

    def run_previous_status(self) -> str:
        from tezgah_core.status.previous import run_previous

        request = self._request
        return run_previous(Scope(request.cwd, request.env), self._host.info, request.payload)

    def remember(self, session: Session, key: str, value: str | None) -> None:
        self._within(session, lambda visit: visit.remember(f"host:{key}", value), None)

    def recall(self, session: Session, key: str) -> str | None:
        return self._within(session, lambda visit: visit.recall(f"host:{key}"), None, dry=True)

    def _answer(self, session: Session, verb: Callable[[Visit], Answer], silent: Answer) -> Answer:
        def with_notices(visit: Visit) -> Answer:
            answer = verb(visit)
            for problem in (*visit.scope.config.problems, *self._plugins.problems.values()):
                visit.tell(problem)
            lines = [f"tezgah: {line}" for line in (*self._notices, *visit.notices, answer.notice) if line]
            self._notices.clear()
            return evolve(answer, notice="\n".join(lines)) if lines else answer

        return self._within(session, with_notices, silent)

    def _within(self, session: Session, verb: Callable[[Visit], T], silent: T, *, dry: bool = False) -> T:
        scope = Scope(session.cwd, self._request.env)
        governed = scope.governed
        try:
            ledger = Ledger.open(scope.places) if governed else Ledger.existing(scope.places)
            known = sessions.find_session(ledger, storable(session.id)) if ledger else None
            if not (ledger and (governed or known)):
                return silent
            visit = self._open(home_scope(scope, known), ledger, session, known, dry)
            if not dry:
                origin = visit.origin
                sessions.touch_session(ledger, known, origin.session, origin.host, origin.worktree)
            return verb(visit)
        except (database.StoreError, sqlite3.Error) as error:
            if not governed:
                return silent
            if not dry:
                self._report_store(scope, session, error)
            # The rules that need no history still hold.
            visit = self._open(scope, Ledger.in_memory(), session, None, dry)
            visit.durable = False
            return verb(visit)

    def _open(
        self, scope: Scope, ledger: Ledger, session: Session, known: sessions.SessionRow | None, dry: bool
    ) -> Visit:
        origin = origin_of(scope, self._host.name, session, known)
        self.visit = Visit(scope, ledger, origin, self._plugins, self._host.info, self._request.id, dry)
        return self.visit

    def _report_store(self, scope: Scope, session: Session, error: Exception) -> None:
        if database.is_corrupt(error):
            self._notices.append(database.set_aside(scope.places, SCHEMA))
        elif first_time(str(scope.places.state), session.id):
            self._notices.append(
                f"nothing is being recorded, so claims are not checked: {error}. "
                f"The gate still applies. Run `tezgah doctor`."
            )


def _arm(visit: Visit, event: SessionStart | Prompt) -> Context:
    from tezgah_core.contract.arming import arm
    from tezgah_core.evidence.recorder import prepare
    from tezgah_core.gate.grants import grant_from_prompt
    from tezgah_core.status.mode import prompted
    from tezgah_core.stop.verdict import is_own_reason

    if visit.env.get(NESTED):
        return Context()
    granted = ""
    if isinstance(event, Prompt):
        # A subagent's brief and our own Stop reason only look like prompts.
        if event.session.agent or is_own_reason(visit, event.text):
            return Context()
        _begin_turn(visit, event)
        prompted(visit)
        granted = grant_from_prompt(visit, event.text)
    if not event.session.agent:
        prepare(visit)
    return Context("\n\n".join(filter(None, (arm(visit, event), granted))))


def _begin_turn(visit: Visit, prompt: Prompt) -> None:
    with visit.ledger.transaction():
        if turn := visit.add(sessions.TurnBegan(len(prompt.text)), key=visit.request):
            sessions.set_turn(visit.ledger, visit.origin.session, turn)
            visit.origin = evolve(visit.origin, turn=turn)


def _gate(visit: Visit, call: ToolCall) -> Verdict:
    from tezgah_core.evidence.recorder import begin
    from tezgah_core.gate.decision import decide
    from tezgah_core.shell.reader import read_call

    reading = read_call(call, visit.env)
    verdict = decide(visit, call, reading)
    if verdict.decision is not Decision.DENY:
        begin(visit, call, reading)
    return verdict


def _record(visit: Visit, event: ToolResult | JobEnd | SessionEnd) -> Context:
    from tezgah_core.evidence.recorder import finish, finish_job
    from tezgah_core.shell.reader import read_call

    if isinstance(event, ToolResult):
        if finish(visit, event, read_call(event.call, visit.env)):
            return Context("\n".join(visit.extensions.collect("recorded", result=event, place=visit)))
    elif isinstance(event, JobEnd):
        finish_job(visit, event)
    elif not event.session.agent:
        sessions.end_session(visit.ledger, visit.origin.session)
    return Context()


def _stop(visit: Visit, event: TurnEnd) -> StopVerdict:
    from tezgah_core.status.mode import stopped
    from tezgah_core.stop.verdict import judge
    from tezgah_core.workspace.strays import report_at_stop

    # A subagent's work counts for its parent, whose reply is the one that the user reads.
    if event.session.agent or not visit.durable or visit.env.get(NESTED):
        return StopVerdict()
    verdict = judge(visit, event)
    if event.final:
        report_at_stop(visit)
    if event.final and not verdict.blocks:
        stopped(visit, event)
    return verdict
