"""One call before the gate, with all that a built-in rule may consult."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from tezgah_core.evidence.visit import Visit, digest
from tezgah_core.gate.attempts import Attempt
from tezgah_core.gate.changes import Change, changed_paths
from tezgah_core.sdk.effects import Reading, Run
from tezgah_core.sdk.events import ToolCall
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.verdicts import Decision, Verdict
from tezgah_core.settings.team import Team, load_team
from tezgah_core.shell.options import Options, parse


class GateCase:
    """The SDK's `Case`. `spoken` holds the memory keys to set if the current rule's verdict is shown."""

    def __init__(self, visit: Visit, call: ToolCall, reading: Reading) -> None:
        self.visit = visit
        self.scope = visit.scope
        self.call = call
        self.reading = reading
        self.runs = reading.runs
        self.writes = reading.writes
        self.removals = reading.removals
        self.spoken: list[str] = []

    @property
    def cwd(self) -> Path:
        return self.scope.cwd

    @property
    def root(self) -> Path:
        return self.scope.root

    @property
    def env(self) -> Environment:
        return self.scope.env

    @cached_property
    def attempt(self) -> Attempt:
        return Attempt(self.visit, self.call)

    @cached_property
    def team(self) -> Team:
        return load_team(self.scope)

    @cached_property
    def git_runs(self) -> list[tuple[Run, Options]]:
        return [(run, parse(run)) for run in self.runs if run.program == "git"]

    @cached_property
    def changes(self) -> list[Change]:
        return [] if self.reading.read_only else list(changed_paths(self.reading, self.git_runs))

    def first_time(self, subject: str) -> bool:
        key = f"once:{digest(subject)}"
        stamp = self.visit.recall(key)
        if stamp is None and self.visit.durable:
            self.spoken.append(key)
            return True
        return self.attempt.repeats(stamp)


def deny(reason: str) -> Verdict:
    return Verdict(Decision.DENY, reason)


def ask(reason: str) -> Verdict:
    return Verdict(Decision.ASK, reason)


def note(reason: str) -> Verdict:
    return Verdict(Decision.NOTE, reason)
