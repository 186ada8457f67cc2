"""Plays an agent against the real harness in this process, in neutral events. It runs no command itself."""

import itertools
import os
from pathlib import Path

from tezgah_core.runtime.dispatch import Request
from tezgah_core.runtime.harness import CoreHarness
from tezgah_core.runtime.plugins import Host, installed
from tezgah_core.sdk.actions import RunShell, WriteFile
from tezgah_core.sdk.events import (
    Outcome,
    Prompt,
    Session,
    SessionStart,
    Start,
    ToolCall,
    ToolResult,
    TurnEnd,
)
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.status import Redraw

_ids = itertools.count(1)


class Agent:
    def __init__(self, machine, session="s1", *, cwd=None, agent=None, **capabilities):
        self.machine = machine
        self.session = Session(session, cwd or machine.repo, agent)
        capabilities = {"can_ask": True, "draws_status": True, **capabilities}
        info = HostInfo("neutral", "Neutral", "neutral", lambda env: Path("/nowhere"), {}, **capabilities)
        self.host = Host("neutral", info, None, None)

    def harness(self, request_id=None):
        request_id = request_id or os.urandom(8).hex()
        request = Request("neutral", Spec.GATE, b"{}", self.session.cwd, self.machine.env, request_id)
        return CoreHarness(installed(), self.host, request)

    def start(self, start=Start.NEW):
        return self.harness().arm(SessionStart(self.session, start))

    def prompt(self, text="Fix the cart."):
        return self.harness().arm(Prompt(self.session, text))

    def call(self, action):
        """A string is a shell command."""
        action = RunShell(action) if isinstance(action, str) else action
        return ToolCall(self.session, f"call-{next(_ids)}", type(action).__name__, (action,))

    def gate(self, action):
        return self.harness().gate(self.call(action))

    def run(self, action, exit_code=0, output="", effect=None):
        """Gates the call; if it may run, calls `effect` in its place and records the given outcome."""
        call = self.call(action)
        verdict = self.harness().gate(call)
        if verdict.passes:
            if effect:
                effect()
            self.harness().record(ToolResult(call, Outcome.exited(exit_code, output)))
        return verdict

    def edit(self, name, content=None):
        content = f"# edit {next(_ids)}\n" if content is None else content
        path = self.session.cwd / name
        return self.run(WriteFile(path, content), effect=lambda: self.machine.write(path, content))

    def stop(self, reply, **options):
        return self.harness().stop(TurnEnd(self.session, reply, **options))

    def render(self, **known):
        return self.harness().render(Redraw(self.session, **known))
