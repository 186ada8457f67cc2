"""Follows commands that outlive their call. Unless the model collects one, Codex fires no hook at its end."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import define, evolve, field, frozen

from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.codec import structure, unstructure
from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Session, ToolCall, ToolResult
from tezgah_hosts_codex import rollout
from tezgah_hosts_codex.tools import SHELL

if TYPE_CHECKING:
    from tezgah_core.sdk.harness import Harness

# Codex holds a call for at least this long. A call that follows sooner runs beside it.
_SHORTEST_YIELD_SECONDS = 0.25
_MOST_JOBS = 8
_LONGEST_COMMAND = 4_000


@frozen
class Started:
    """`read` is how much of the transcript is known not to report its end."""

    id: str
    command: str
    cwd: str
    transcript: str
    read: int
    time: float


@frozen
class State:
    """`unanswered` is the last command until its result comes. `jobs` are entered as running."""

    unanswered: Started | None = None
    jobs: list[Started] = field(factory=list)


@define
class OpenCommands:
    """One agent's commands. Call `save` after any change."""

    harness: Harness
    session: Session
    state: State
    _saved: State

    @classmethod
    def load(cls, harness: Harness, session: Session) -> OpenCommands:
        try:
            state = structure(json.loads(harness.recall(session, _key(session)) or "{}"), State)
        except ValueError:
            # Redacting a secret in a command may have broken it. The outcomes then stay unknown.
            state = State()
        return cls(harness, session, state, state)

    def save(self) -> None:
        if self.state != self._saved:
            kept = None if self.state == State() else json.dumps(unstructure(self.state))
            self.harness.remember(self.session, _key(self.session), kept)

    def begin(self, call: ToolCall, transcript: str | None) -> None:
        match call.actions, transcript, rollout.size_of(transcript):
            case [RunShell(command=command)], str(path), int(size) if len(command) <= _LONGEST_COMMAND:
                started = Started(call.id, command, str(call.session.cwd), path, size, time.time())
                self.state = evolve(self.state, unanswered=started)

    def answer(self, call_id: str) -> bool:
        """Its result has come. True if it was entered as a job."""
        last, jobs = self.state.unanswered, self.state.jobs
        self.state = State(
            None if last and last.id == call_id else last, [job for job in jobs if job.id != call_id]
        )
        return len(self.state.jobs) < len(jobs)

    def catch_up(self, *, turn_ended: bool = False) -> Iterator[ToolResult | JobEnd]:
        """What happened without a hook. Enter it before the next call, which may change the tree."""
        last, jobs = self.state.unanswered, list(self.state.jobs)
        if last and (turn_ended or time.time() - last.time >= _SHORTEST_YIELD_SECONDS):
            call = ToolCall(
                evolve(self.session, cwd=Path(last.cwd)), last.id, SHELL, (RunShell(last.command),)
            )
            yield ToolResult(call, Outcome(Ending.RUNNING), last.id)
            jobs, last = [*jobs, last][-_MOST_JOBS:], None
        running = []
        for job in jobs:
            size = rollout.size_of(job.transcript) or 0
            if outcome := rollout.ended(job.transcript, job.id, job.read):
                yield JobEnd(self.session, job.id, outcome)
            else:
                running.append(evolve(job, read=size))
        self.state = State(last, running)


def _key(session: Session) -> str:
    return f"commands:{session.agent or ''}"
