"""The Stop rule across turns, sessions, subagents and background work."""

import json

import pytest

from tests.support.agent import Agent
from tezgah_core.evidence.checkpoints.api import latest
from tezgah_core.evidence.ledger import SCHEMA, Ledger
from tezgah_core.evidence.standing import State, TreeState, tree_state
from tezgah_core.sdk.events import Ending, JobEnd, Outcome, ToolResult, TurnEnd
from tezgah_core.settings.trust import trust
from tezgah_core.stop.records import ReplyJudged

PASSED = "14 passed in 0.6s"
FAILED = "FAILED tests/test_cart.py::test_total\n1 failed, 13 passed in 0.7s"
CLAIM = "All tests pass."


@pytest.fixture
def agent(machine):
    made = Agent(machine)
    made.prompt()
    made.edit("src/cart.py")
    return made


def configure(machine, **keys):
    machine.write(machine.places.config / "config.json", json.dumps(keys))


def start_job(agent):
    call = agent.call("pytest")
    agent.harness().gate(call)
    agent.harness().record(ToolResult(call, Outcome(Ending.RUNNING), "job"))


def end_job(agent, code, output):
    agent.harness().record(JobEnd(agent.session, "job", Outcome.exited(code, output)))


def test_a_block_names_the_claim_the_record_and_the_command(agent):
    agent.run("pytest -q", output=PASSED)
    agent.edit("src/cart.py")
    assert agent.stop("Fixed. All tests pass and lint is clean.").reason.splitlines()[1:3] == [
        '- The reply claims "all tests pass", but the code changed after `pytest -q` (14 passed) passed.'
        " Run `pytest -q`.",
        '- The reply claims "lint passes", but no lint check ran.',
    ]


def test_it_suggests_the_test_file_that_covers_the_change(agent):
    assert "Run `pytest tests/test_cart.py`." in agent.stop("Done.").reason
    agent.prompt()
    agent.edit("src/tax.py")
    assert "Run `pytest`." in agent.stop("Done.").reason


def test_it_blocks_once_a_turn_and_then_tells_the_user(agent):
    reason = agent.stop(CLAIM).reason
    agent.prompt(reason)
    for again in (agent.stop(CLAIM), agent.stop(CLAIM)):
        assert not again.blocks
        assert "no test check ran" in again.notice
    agent.prompt("Are you sure?")
    assert agent.stop(CLAIM).blocks


def test_a_retry_gets_the_same_block_and_is_recorded_once(agent, machine):
    first, second = (agent.harness("same").stop(TurnEnd(agent.session, CLAIM)) for _ in range(2))
    assert first.blocks
    assert first == second
    assert len(Ledger.open(machine.places).find(ReplyJudged)) == 1


@pytest.mark.parametrize(
    ("reply", "options"), [(CLAIM, {"continued": True}), (CLAIM, {"can_block": False}), (None, {})]
)
def test_where_it_may_not_block_the_user_is_told(agent, reply, options):
    verdict = agent.stop(reply, **options)
    assert not verdict.blocks
    assert "unproven" in verdict.notice


def test_commentary_is_held_only_to_explicit_claims(agent):
    assert not agent.stop("Fixed the import.", final=False).blocks
    assert agent.stop(CLAIM, final=False).blocks


def test_with_no_runner_only_explicit_claims_are_judged(machine):
    agent = Agent(machine, cwd=machine.make_repository(machine.home / "Projects/site", {"index.html": ""}))
    agent.prompt()
    agent.edit("index.html")
    assert not agent.stop("Done.").blocks
    assert agent.stop(CLAIM).blocks


def test_the_ledger_has_each_verdict_and_none_of_the_reply(agent, machine):
    agent.run("pytest", output=PASSED)
    agent.stop("The zanzibar tests pass, and it is committed.")
    ledger = Ledger.open(machine.places)
    rulings = ledger.latest(ReplyJudged).record.rulings
    assert {ruling.claim.topic: ruling.standing for ruling in rulings} == {
        "committed": "not in git",
        "tests": "supported",
        "done": "supported",
    }
    assert not any(b"zanzibar" in file.read_bytes() for file in machine.places.state.glob(f"{SCHEMA.name}*"))


def test_a_subagents_edits_and_checks_count_for_its_parent(machine):
    parent, child = Agent(machine), Agent(machine, agent="child")
    parent.prompt()
    child.edit("src/cart.py")
    assert not child.stop(CLAIM).blocks
    assert parent.stop("Done.").blocks
    parent.prompt()
    child.run("pytest", output=PASSED)
    assert not parent.stop(CLAIM).blocks


@pytest.mark.parametrize(
    ("code", "output", "blocks"), [(0, PASSED, False), (1, FAILED, True), (None, "", True)]
)
def test_a_background_check_is_judged_by_how_it_ended(agent, code, output, blocks):
    start_job(agent)
    end_job(agent, code, output)
    assert agent.stop(CLAIM).blocks is blocks


def test_a_background_check_speaks_for_the_tree_it_began_on(agent):
    start_job(agent)
    agent.edit("src/cart.py")
    end_job(agent, 0, PASSED)
    assert "the code changed after" in agent.stop(CLAIM).reason


def test_a_turn_may_wait_for_a_running_check_but_not_claim_it(agent):
    start_job(agent)
    assert not agent.stop("I changed the rounding.").blocks
    assert "still running" in agent.stop(CLAIM).reason


def test_the_users_edit_stales_a_pass_and_owes_no_check(agent, machine):
    agent.run("pytest", output=PASSED)
    agent.prompt()
    machine.write("src/cart.py", "# the user's\n")
    assert not agent.stop("Done.").blocks
    assert agent.stop(CLAIM).blocks


def test_a_pass_holds_in_later_turns_and_after_an_edit_is_undone(agent, machine):
    agent.run("pytest", output=PASSED)
    before = (machine.repo / "src/cart.py").read_text()
    agent.prompt()
    agent.edit("src/cart.py")
    agent.edit("src/cart.py", before)
    assert not agent.stop(CLAIM).blocks


def test_a_commit_hooks_formatting_stales_nothing(agent, machine):
    agent.run("pytest", output=PASSED)
    agent.run("git commit -am Fix", effect=lambda: machine.write("src/cart.py", "# formatted\n"))
    assert not agent.stop(CLAIM).blocks


def test_a_team_check_is_staled_only_by_its_paths(machine):
    machine.write("tezgah.toml", '[[checks]]\ncommand = "acme go"\nkind = "test"\npaths = ["src/**"]\n')
    trust(machine.scope(), machine.repo / "tezgah.toml")
    agent = Agent(machine)
    agent.prompt()
    agent.run("acme go")
    agent.edit("tools/deploy.py")
    assert not agent.stop(CLAIM).blocks
    agent.edit("src/cart.py")
    assert "Run `acme go`" in agent.stop(CLAIM).reason


def test_a_commit_made_by_a_script_is_seen_in_git(agent, machine):
    agent.run("pytest", output=PASSED)
    agent.run("jj commit", effect=lambda: machine.git("commit", "-qam", "Fix"))
    assert not agent.stop("Committed.").blocks


def test_outside_git_the_order_of_calls_decides(machine):
    folder = machine.write(machine.home / "Projects/loose/pyproject.toml", "").parent
    agent = Agent(machine, cwd=folder)
    agent.prompt()
    agent.edit("cart.py")
    agent.run("pytest", output=PASSED)
    assert not agent.stop(CLAIM).blocks
    agent.edit("cart.py")
    assert agent.stop(CLAIM).blocks


def test_the_evidence_mark_follows_the_tree(agent):
    def mark():
        harness = agent.harness()
        harness.recall(agent.session, "")
        return tree_state(harness.visit, latest(harness.visit.scope))

    assert mark() == TreeState(State.UNCHECKED)
    agent.run("pytest", 1, FAILED)
    assert mark() == TreeState(State.FAILING, 1)
    agent.edit("src/cart.py")
    agent.run("pytest", output=PASSED)
    assert mark() == TreeState(State.PASSED, 14)
    agent.edit("src/cart.py")
    assert mark() == TreeState(State.STALE)


ENGLISH = "The total is computed in the cart module, and it is rounded only at the end."
TURKISH = "Toplam, sepet modülünde hesaplanıyor ve yalnızca en sonda bir kez yuvarlanıyor."
GERMAN = "Die Summe wird im Warenkorb berechnet und erst ganz am Ende für alle Größen gerundet. " * 2


@pytest.mark.parametrize(
    ("config", "switch", "reply", "blocks"),
    [
        ({}, None, "Great question! It is in cart.py.", True),
        ({}, None, "Haklısınız, cart.py içinde.", True),
        ({}, None, "It is in cart.py.\n\nLet me know if you need anything else!", True),
        ({}, None, "It is in:\n" + "- cart.py\n" * 9, False),
        ({}, "adhd-off", "Great question! It is in cart.py.", False),
        ({}, "verify-off", CLAIM, False),
        ({"profile": "guard", "reply_language": "tr"}, None, f"Great question! {ENGLISH}", False),
        ({"profile": "guard"}, None, CLAIM, True),
        ({}, None, TURKISH, False),
        ({"reply_language": "tr"}, None, ENGLISH, True),
        ({"reply_language": "tr"}, "exec-mode.off", ENGLISH, False),
        ({"reply_language": "tr"}, None, f"{TURKISH}\n```\n{ENGLISH * 9}\n```", False),
        ({"reply_language": "tr"}, None, "`cart.py`, 12", False),
        ({"reply_language": "English"}, None, TURKISH, True),
        ({"reply_language": "en"}, None, GERMAN, True),
        ({"reply_language": "de"}, None, GERMAN, False),
        ({"reply_language": "de"}, None, ENGLISH, True),
    ],
)
def test_shape_and_language(machine, config, switch, reply, blocks):
    configure(machine, **config)
    if switch:
        machine.write(machine.places.config / switch, "")
    agent = Agent(machine)
    agent.prompt()
    assert agent.stop(reply).blocks is blocks


@pytest.mark.parametrize("command", ["PYTHONPATH=src python -m unittest", "uv run pytest -q", "npx jest"])
def test_the_settling_command_can_be_run_as_it_stands(machine, command):
    agent = Agent(machine)
    agent.run(f"timeout 60 env {command}")
    agent.edit("src/cart.py")
    assert f"Run `{command}`" in agent.stop("All tests pass.").reason
