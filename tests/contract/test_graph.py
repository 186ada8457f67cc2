import time

import pytest

from tests.support.programs import TOOL_PATH, need
from tezgah_core.sdk.actions import Search, Spawn
from tezgah_core.workspace.graph import Index, index_state, last_failure
from tezgah_core.workspace.indexer import index

INDEXES = "mkdir -p .codegraph; : > .codegraph/codegraph.db"


def test_freshness_follows_head(machine, agent, program):
    assert "idx–" in agent.render().plain
    program("codegraph", INDEXES)
    assert "idx✗" in agent.render().plain
    index(machine.scope(), "codegraph")
    machine.git("pack-refs", "--all")
    assert "idx✓" in agent.render().plain
    machine.git("commit", "--allow-empty", "-qm", "Move")
    assert "idx↻" in agent.render().plain


def test_a_failure_is_reported_at_the_next_start(machine, program):
    program("codegraph", "echo out of memory; exit 3")
    index(machine.scope(), "codegraph")
    assert "exited with 3: out of memory" in machine.tezgah("contract").stderr


def test_explorer_and_nudge_speak_once_and_only_with_an_index(machine, agent, program):
    program("codegraph", INDEXES)
    assert agent.gate(Spawn("Explore")).passes and agent.gate(Search("cart_total")).passes
    index(machine.scope(), "codegraph")
    quiet = [Search("total"), Search("API_KEY"), Spawn("reviewer"), "git log | grep cart_total"]
    assert all(agent.gate(call).passes for call in quiet)
    assert [agent.gate(Spawn("Explore")).rule for _ in range(2)] == ["explorer", ""]
    assert [agent.gate("rg -n cartTotal src").rule for _ in range(2)] == ["nudge", ""]


def test_the_mark_turns_off_the_index_and_both_rules(machine, agent, program):
    program("codegraph", INDEXES)
    index(machine.scope(), "codegraph")
    machine.write(".no-graph", "")
    assert index_state(machine.scope()) is Index.UNUSED
    assert agent.gate(Spawn("explore")).passes and agent.gate(Search("cart_total")).passes


@pytest.mark.real
def test_session_start_has_the_real_codegraph_index_the_repository(machine, agent):
    codegraph = need("codegraph")
    machine.env.update(PATH=f"{TOOL_PATH}:{machine.env['PATH']}", DO_NOT_TRACK="1")
    assert "being built" in agent.start().text
    while index_state(machine.scope()) is not Index.CURRENT:
        assert not last_failure(machine.scope())
        time.sleep(0.2)
    assert "test_total" in machine.run(codegraph, "callers", "total").stdout
    assert machine.git("status", "--porcelain") == ""
    assert all(hook.suffix == ".sample" for hook in (machine.repo / ".git/hooks").iterdir())
