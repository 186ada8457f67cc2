"""One neutral story gives the same verdicts and the same ledger through every host's own payloads."""

import re

import pytest

from tezgah_core.evidence.ledger import Ledger
from tezgah_core.runtime.plugins import installed
from tezgah_core.testing.player import Player, in_process

CLAIM = "All tests pass."
# What the story did. How often a host arms a session or asks at a stop is its own affair.
KINDS = ("turn", "call", "result", "change", "check", "deny")


def tell(machine, host, scratch):
    """The verdicts and the ledger of the story, in a repository and a session of its own."""
    repo = machine.make_repository(machine.repo.with_name(host) / "shop")
    send = in_process(installed(), host, repo, machine.env)
    agent, verdicts = Player(installed().host(host).info, send, repo, scratch, session=host), {}

    def run(command, ending, output="", content=None):
        assert agent.call(command).silent
        if content:
            machine.write(repo / "src/cart.py", content)
        agent.finish(ending, output)

    def turn(name, reply, *commands):
        agent.prompt("Fix the cart.")
        for command in commands:
            run(*command)
        verdicts[name] = agent.stop(reply).text
        if verdicts[name]:
            verdicts[f"{name}, again"] = agent.stop_again(verdicts[name], "It is not verified.").text

    agent.start()
    turn("no run", CLAIM, ("sed -i s/1/2/ src/cart.py", "passed", "", "def total():\n    return 2\n"))
    turn("failed run", CLAIM, ("pytest", "failed", "1 failed in 0.01s"))
    turn("unknown run", CLAIM, ("pytest -q", "unknown", "1 passed in 0.01s"))
    turn("passed run", CLAIM, ("pytest -x", "passed", "1 passed in 0.01s"))
    verdicts["bypass"] = re.sub(r"allow \w+", "allow CODE", agent.call("git commit --no-verify -m Fix").text)
    turn("stale run", CLAIM, ("sed -i s/2/30/ src/cart.py", "passed", "", "def total():\n    return 30\n"))
    query = "SELECT kind, summary FROM entries WHERE session = ? ORDER BY id"
    rows = Ledger.open(machine.places).connection.execute(query, (host,))
    return verdicts, [row for row in map(tuple, rows) if row[0] in KINDS]


def test_the_story_has_the_expected_verdicts(machine, tmp_path):
    verdicts, ledger = tell(machine, "claude", tmp_path)
    assert {name for name, reason in verdicts.items() if reason} == {
        "no run",
        "failed run",
        "unknown run",
        "bypass",
        "stale run",
    }
    assert {kind for kind, _ in ledger} == set(KINDS)


@pytest.mark.parametrize("host", ["codex", "cursor", "omp", "opencode", "dsh"])
def test_every_host_tells_it_alike(machine, tmp_path, host):
    assert tell(machine, host, tmp_path) == tell(machine, "claude", tmp_path)
