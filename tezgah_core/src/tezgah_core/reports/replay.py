"""Replays one transcript through the gate's rules and the Stop rule. It stores nothing and runs no call."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import define, evolve, field, frozen

from tezgah_core.evidence.calls import Cause, GitStep, describe
from tezgah_core.evidence.changes import cause_of
from tezgah_core.evidence.checks.model import CheckRun, Kind
from tezgah_core.evidence.checks.results import judge_steps
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.evidence.consequences import consequences
from tezgah_core.evidence.jobs import JobBegan, bound
from tezgah_core.evidence.ledger import Ledger, Origin
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.standing import CHECKS_READ
from tezgah_core.evidence.visit import Extensions, Visit
from tezgah_core.gate.decision import decide
from tezgah_core.sdk.actions import Action, Fetch, LoadSkill, ReadFile, RunShell, Search, Spawn
from tezgah_core.sdk.effects import Reading
from tezgah_core.sdk.events import Ending, JobEnd, Prompt, Session, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.transcripts import Moment, Transcript
from tezgah_core.sdk.verdicts import Verdict
from tezgah_core.settings.scope import Scope
from tezgah_core.shell.reader import read_call
from tezgah_core.stop.claims import read_reply
from tezgah_core.stop.facts import Facts, Seen
from tezgah_core.stop.settling import project_command
from tezgah_core.stop.support import weigh
from tezgah_core.stop.wording import claimed, shown

NOT_REPLAYED = ("task", "order", "loop", "race", "explorer", "nudge", "drift", "taint")
"""The rules that need checkpoints, other sessions or the workspace as they were then."""

_TOUCH_NOTHING = (ReadFile, Search, Fetch, LoadSkill, Spawn)
_TEXT_LIMIT = 300
_COMMANDS_KEPT = 4_096


@frozen
class Finding:
    """For a claim, `verdict` is its standing and `subject` its gist. For a call, the rule and the call."""

    time: float
    host: str
    session: str
    cwd: str
    verdict: str
    subject: str
    detail: str


@define
class Replayed:
    """`unproven` are the turns that changed code and ended with neither a claim nor a pass."""

    calls: int = 0
    turns: int = 0
    claims: int = 0
    torn: int = 0
    unsupported: list[Finding] = field(factory=list)
    unproven: list[Finding] = field(factory=list)
    refused: list[Finding] = field(factory=list)


class _OfOneCall:
    """The installed plugins, with only the rules that judge a call by itself."""

    def __init__(self, extensions: Extensions) -> None:
        self._extensions = extensions
        self._rules = [rule for rule in extensions.collect("rules") if rule.name not in NOT_REPLAYED]

    def collect(self, spec: str, **arguments: object) -> list[Any]:
        return self._rules if spec == "rules" else self._extensions.collect(spec, **arguments)

    def descriptions(self) -> Sequence[HostInfo]:
        return self._extensions.descriptions()


class Replayer:
    """Agents repeat their commands, so each is read and gated once for its folder."""

    def __init__(self, env: Environment, extensions: Extensions, since: float) -> None:
        self.env = env
        self.since = since
        self._extensions = _OfOneCall(extensions)
        self._ledger = Ledger.in_memory()
        self.visit = lru_cache(maxsize=256)(self._visit)
        self._known: dict[tuple[Path, Path, str], tuple[Reading, Verdict]] = {}

    def replay(self, host: str, transcript: Transcript) -> Replayed:
        session = _Session(self, host)
        for moment in transcript.moments():
            if isinstance(moment, Moment):
                session.take(moment)
            else:
                session.found.torn += 1
        return session.found

    def judge(self, visit: Visit, call: ToolCall) -> tuple[Reading, Verdict]:
        if not all(isinstance(action, RunShell) for action in call.actions):
            return self._judge(visit, call)
        key = (visit.root, call.session.cwd, repr(call.actions))
        if key not in self._known:
            if len(self._known) >= _COMMANDS_KEPT:
                self._known.clear()
            self._known[key] = self._judge(visit, call)
        return self._known[key]

    def _judge(self, visit: Visit, call: ToolCall) -> tuple[Reading, Verdict]:
        reading = read_call(call, self.env)
        return reading, Verdict() if reading.read_only else decide(visit, call, reading)

    def _visit(self, cwd: Path) -> Visit:
        scope = Scope(cwd, self.env)
        return Visit(scope, self._ledger, Origin(str(scope.root)), self._extensions, dry=True, durable=False)


class _Session:
    """With no checkpoints, a check is fresh until a call is seen to change code: `_edits` counts those."""

    def __init__(self, replayer: Replayer, host: str) -> None:
        self.found = Replayed()
        self._replayer = replayer
        self._host = host
        self._home: Visit | None = None
        self._edits = 0
        self._checks: list[tuple[int, CheckRun]] = []
        self._jobs: dict[str, tuple[int, JobBegan]] = {}
        self._changed: list[str] = []
        self._git: list[tuple[int, GitStep]] = []

    def take(self, moment: Moment) -> None:
        event, counts = moment.event, moment.time >= self._replayer.since or not moment.time
        if isinstance(event, ToolResult):
            self.found.calls += counts
            if not all(map(_touches_nothing, event.call.actions)):
                self._ran(event, moment.time if counts else None)
        elif isinstance(event, JobEnd):
            self._job_ended(event)
        elif isinstance(event, Prompt):
            self._changed = []
        elif counts and not event.session.agent:
            self._replied(event, moment.time)

    def _visit(self, session: Session) -> Visit:
        """A session that steps out of git, or whose repository is gone, stays with its last tree."""
        visit = self._replayer.visit(session.cwd)
        if visit.scope.worktree or self._home is None:
            self._home = visit
        return self._home

    def _finding(self, time: float, session: Session, verdict: str, *words: str) -> Finding:
        texts = (excerpt(text, _TEXT_LIMIT) for text in (str(session.cwd), verdict, *words))
        return Finding(time, self._host, session.id, *texts)

    def _ran(self, result: ToolResult, time: float | None) -> None:
        call, visit = result.call, self._visit(result.call.session)
        reading, verdict = self._replayer.judge(visit, call)
        if time is not None and not verdict.passes:
            reason = verdict.reason.partition("\n")[0].partition(": ")[2]
            self.found.refused.append(self._finding(time, call.session, verdict.rule, describe(call), reason))
        if reading.read_only:
            return
        found = consequences(visit, result, reading, None, None)
        moved = result.outcome.ending is Ending.OK and cause_of(reading, reading.runs) is Cause.MOVE
        self._edits += moved or found.changed_code
        if found.change and not moved:
            self._changed += found.change.code
        self._checks += ((self._edits, run) for run in found.checks)
        self._git += ((self._edits, step) for step in found.git)
        if found.job:
            self._jobs[found.job_name] = (self._edits, found.job)

    def _job_ended(self, event: JobEnd) -> None:
        if event.job in self._jobs and event.outcome.ending is not Ending.RUNNING:
            edits, job = self._jobs.pop(event.job)
            judged = judge_steps(load_tables(self._visit(event.session).extensions), job.steps, event.outcome)
            self._checks += ((edits, bound(run, job, place)) for place, run in judged.items())

    def _replied(self, event: TurnEnd, time: float) -> None:
        self.found.turns += 1
        said = read_reply(event.reply or "")
        if not (said.claims or self._changed):
            return
        told: set[object] = set()
        for ruling in weigh(said, self._facts(self._visit(event.session)), explicit_only=not event.final):
            # As at Stop, what falls for the same reason as an earlier claim adds nothing.
            if ruling.implied and told:
                continue
            self.found.claims += not ruling.implied
            if ruling.unsupported and (ruling.standing, ruling.run) not in told:
                told.add((ruling.standing, ruling.run))
                subject = "changed code" if ruling.implied else claimed(ruling.claim)
                into = self.found.unproven if ruling.implied else self.found.unsupported
                into.append(self._finding(time, event.session, ruling.standing, subject, shown(ruling)))

    def _facts(self, visit: Visit) -> Facts:
        checks = tuple(
            Seen(
                run if run.baseline == (not edits) else evolve(run, baseline=not edits), edits == self._edits
            )
            for edits, run in self._checks[-CHECKS_READ:]
            if not (run.elsewhere and self._changed)
        )
        changed = tuple(dict.fromkeys(self._changed))
        has_runner = (
            any(seen.run.check.kind is not Kind.RUN for seen in checks)
            or not visit.root.is_dir()
            or project_command(visit, changed) is not None
        )
        running = tuple(step.check for _, job in self._jobs.values() for step in job.steps if step.check)
        return Facts(checks, changed, running, self._did("commit"), self._did("push"), has_runner)

    def _did(self, verb: str) -> bool | None:
        """False only where the transcript shows that it cannot have happened."""
        since_edit = [
            step.succeeded for edits, step in self._git if step.verb == verb and edits == self._edits
        ]
        if any(since_edit):
            return True
        return False if None not in since_edit and (since_edit or self._changed) else None


def _touches_nothing(action: Action) -> bool:
    return isinstance(action, _TOUCH_NOTHING)
