import json

import pytest
from click.testing import CliRunner

from tezgah_core.cli.main import tezgah

PROTOCOL = (
    "prediction: a third faster\nfalsifier: under a tenth\nmetric: p50\nunit: a replay\nheadroom: 62%\n"
)
RESULTS = '{"source": "bench.log", "scope": "real", "before": 80.2, "after": 41.4}\n'
CLAIM = {
    "statement": "The median falls from 80 to 41 ms",
    "falsification": "a replay within a tenth",
    "proof": "experiments/h1",
    "kind": "evidence",
    "scope": "real",
}


class Study:
    """The open line `cache`."""

    protocol, results, claim = PROTOCOL, RESULTS, CLAIM

    def __init__(self, machine):
        self.machine = machine
        self.workspace = machine.repo / ".tezgah"
        self.folder = self.workspace / "research/open/cache"
        self.run("init", "cache", "--ask", "Is it faster?", "--metric", "p50", "--baseline", "no cache")

    def run(self, *arguments, stdin=None, code=0):
        done = CliRunner().invoke(tezgah, ["research", *arguments], input=stdin, catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.output

    def write(self, name, content):
        return self.machine.write(
            self.folder / name, content if isinstance(content, str | bytes) else json.dumps(content)
        )

    def set_state(self, **changes):
        self.write("state.json", {**json.loads((self.folder / "state.json").read_text()), **changes})

    def git(self, *arguments):
        return self.machine.git(*arguments, cwd=self.workspace)

    def plan(self, experiment="h1", protocol=PROTOCOL):
        self.write(f"experiments/{experiment}/protocol.md", protocol)

    def measure(self, experiment="h1", results=RESULTS):
        self.write(f"experiments/{experiment}/results.jsonl", results)
        self.write(f"experiments/{experiment}/analysis.md", "As predicted.\n")

    def honest(self):
        self.plan()
        self.run("commit")
        self.measure()
        self.run("commit")

    def files(self):
        return {path: path.read_bytes() for path in self.workspace.glob("research/**/*") if path.is_file()}


@pytest.fixture
def study(machine):
    return Study(machine)
