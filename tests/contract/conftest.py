import json

import pytest
from click.testing import CliRunner

from tests.support.agent import Agent
from tezgah_core.cli.plugin import commands


@pytest.fixture
def agent(machine):
    return Agent(machine)


@pytest.fixture
def cli(machine):
    """Runs a subcommand in this process and returns what it printed. A `TezgahError` is raised."""

    def run(name, *arguments):
        command = next(one for one in commands() if one.name == name).load()
        result = CliRunner().invoke(command, [str(word) for word in arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def configure(machine):
    return lambda **keys: machine.write(machine.places.config / "config.json", json.dumps(keys))


@pytest.fixture
def program(machine, monkeypatch):
    """Puts a shell script on the PATH."""
    folder = machine.home / "bin"
    machine.env["PATH"] = f"{folder}:{machine.env['PATH']}"
    monkeypatch.setenv("PATH", machine.env["PATH"])
    return lambda name, script="": machine.write(folder / name, f"#!/bin/sh\n{script}\n").chmod(0o755)
