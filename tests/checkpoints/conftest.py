"""A worktree in which calls really run, between the recorder's two checkpoints."""

import itertools
import os
import stat
from pathlib import Path

import pytest
from click.testing import CliRunner

from tezgah_core.cli.main import tezgah
from tezgah_core.evidence import recorder
from tezgah_core.evidence.checkpoints import api
from tezgah_core.evidence.ledger import Ledger, Origin
from tezgah_core.evidence.visit import Visit
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Outcome, Session, ToolCall, ToolResult
from tezgah_core.shell.reader import read_call

_ids = itertools.count(1)


class Tree:
    def __init__(self, machine, root=None, session="s1"):
        self.machine = machine
        self.root = root or machine.repo
        self.session = session
        self.turn = 1

    def at(self, root=None, session="s1"):
        return Tree(self.machine, root or self.root, session)

    def visit(self, dry=False):
        origin = Origin(str(self.root), "neutral", self.session, None, self.turn)
        scope = self.machine.scope(self.root)
        return Visit(scope, Ledger.open(scope.places), origin, installed(), dry=dry)

    def take(self, *named):
        return api.take(self.visit(), named=[self.root / name for name in named], wait=60)

    def sh(self, command):
        """As the user would run it, outside any call."""
        done = self.machine.run("bash", "-ec", command, cwd=self.root)
        assert done.returncode == 0, done.stderr

    def begin(self, action):
        """Gates a call, and returns the function that reports its end."""
        action = RunShell(action) if isinstance(action, str) else action
        call = ToolCall(Session(self.session, self.root), f"call-{next(_ids)}", "Tool", (action,))
        reading = read_call(call, self.machine.env)
        recorder.begin(self.visit(), call, reading)
        return lambda: recorder.finish(self.visit(), ToolResult(call, Outcome.exited(0, "")), reading)

    def call(self, command):
        end = self.begin(command)
        self.sh(command)
        end()

    def tezgah(self, *arguments, code=0):
        before = Path.cwd()
        os.chdir(self.root)
        try:
            result = CliRunner().invoke(tezgah, [str(word) for word in arguments], catch_exceptions=False)
        finally:
            os.chdir(before)
        assert result.exit_code == code, result.output
        return result.output

    def picture(self, folder="", skip=(".git",)):
        """Every path's type, mode and bytes."""
        found = {}
        top = self.root / folder
        for where, folders, files in os.walk(top):
            if Path(where) == top:
                folders[:] = [name for name in folders if name not in skip]
            for path in (Path(where, name) for name in folders + files):
                mode = path.lstat().st_mode
                content = os.readlink(path) if stat.S_ISLNK(mode) else path.is_file() and path.read_bytes()
                found[str(path.relative_to(top))] = (oct(mode), content)
        return found


@pytest.fixture
def tree(machine):
    return Tree(machine)
