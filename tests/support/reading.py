"""Reads shell text as if it were typed in /project. Nothing is executed."""

from pathlib import Path

from tezgah_core.sdk.actions import RunShell
from tezgah_core.shell.reader import read_actions

ENV = {"HOME": "/home/me", "GITHUB_TOKEN": "not-for-expansion"}


def read(action, cwd="/project"):
    return read_actions([RunShell(action) if isinstance(action, str) else action], Path(cwd), ENV)


def run_of(command, program):
    (run,) = (run for run in read(command).runs if run.program == program)
    return run
