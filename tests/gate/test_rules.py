"""The rules that look at the repository, the team's file or the session's history."""

import re
import time

import pytest

from tests.gate import shop
from tests.support.agent import Agent
from tezgah_core.evidence.checkpoints.model import FILE_LIMIT
from tezgah_core.gate import grants
from tezgah_core.sdk.actions import ApplyPatch, CallMcp, EditFile, ReadFile, WriteFile

PUSH = "git push --force"
FAILED = "1 failed in 0.1s"


def objection(verdict):
    return None if verdict.passes else verdict.rule


def code_of(verdict):
    return re.search(r"allow (\w+)", verdict.reason)[1]


@pytest.fixture
def agent(machine):
    made = Agent(machine)
    made.prompt()
    return made


@pytest.mark.parametrize("content", ["# Generated with Claude Code", f"key = '{shop.TOKENS['github']}'"])
def test_every_route_to_a_file_gets_the_same_answer(agent, machine, content):
    path = machine.repo / "src/cart.py"
    routes = [
        f'echo "{content}" >> src/cart.py',
        f'sed -i "1i {content}" src/cart.py',
        f"cat > src/new.py <<'EOF'\n{content}\nEOF",
        WriteFile(path, content),
        EditFile(path, "def total():", f"{content}\ndef total():"),
        ApplyPatch(f"*** Begin Patch\n*** Add File: src/new.py\n+{content}\n*** End Patch"),
        CallMcp("files", "write_file", {"path": str(path), "content": content}),
    ]
    assert {objection(agent.gate(route)) for route in routes} == {
        "attribution" if "#" in content else "secret"
    }


def test_a_credit_and_a_token_are_found_deep_in_a_large_file(agent, machine):
    filler = "value = compute_something_long(with_an_argument)  # çok\n" * 5_000
    for line, rule in (
        ("# AI-generated", "attribution"),
        (f"t='{shop.TOKENS['aws']}'", "secret"),
        ("", None),
    ):
        assert objection(agent.gate(WriteFile(machine.repo / "big.py", f"{filler}{line}\n{filler}"))) == rule


@pytest.mark.parametrize("command", ["rm -rf data", "git clean -fd", "cd data && rm *.bin"])
def test_a_discard_that_no_checkpoint_holds_is_asked(agent, machine, command):
    machine.write("data/small.bin", "x")
    assert objection(agent.gate(command)) is None
    machine.write("data/dump.bin", b"x" * (FILE_LIMIT + 1))
    verdict = agent.gate(command)
    assert (verdict.decision, "data/dump.bin" in verdict.reason) == ("ask", True)


def test_a_discard_is_asked_when_no_checkpoint_can_be_taken(machine):
    machine.write(machine.places.state / "checkpoints", "not a folder")
    agent = Agent(machine)
    assert (objection(agent.gate("git reset --hard")), objection(agent.gate("touch a"))) == (
        "irreversible",
        None,
    )


def test_the_repository_decides(agent, machine):
    machine.git("branch", "old")
    machine.write("dist/app.js", "x")
    for command in ("git branch -D old absent", "git stash clear", "git clean -fdx"):
        assert objection(agent.gate(command)) is None


def test_order_refuses_once_and_only_on_the_failing_tree(agent):
    agent.edit("src/cart.py")
    agent.run("pytest", 1, FAILED)
    assert [objection(agent.gate("git commit -am Work")) for _ in range(2)] == ["order", None]
    agent.edit("src/cart.py")
    assert objection(agent.gate("git commit -am Work")) is None


def test_loop_refuses_a_third_try_until_something_changes(agent):
    assert [objection(agent.run("pytest", 1, FAILED)) for _ in range(3)] == [None, None, "loop"]
    agent.edit("src/cart.py")
    assert objection(agent.gate("pytest")) is None


def test_race_refuses_once_unless_the_file_was_read(agent, machine):
    other = Agent(machine, "s2")
    other.edit("src/cart.py")
    assert [objection(agent.edit("src/cart.py")) for _ in range(2)] == ["race", None]
    other.run(ReadFile(machine.repo / "src/cart.py"))
    assert objection(other.edit("src/cart.py")) is None


def test_drift_and_taint_are_notes(agent):
    assert [agent.run(f"ls {step}").rule for step in range(27)].count("drift") == 1
    agent.prompt()
    agent.run(CallMcp("web", "fetch", {"url": "https://example.com"}))
    assert [agent.run(f"touch {name}").rule for name in "ab"] == ["taint", ""]


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("sed -i s/a/b/ db/migrations/1.sql", "policy"),
        ("rm -rf db", "policy"),
        ("cat db/migrations/1.sql", None),
        ("cd web && timeout 9 make -j4 deploy", "policy"),
        ("make deploy-docs", None),
        ("git push origin --tags", "policy"),
        ("git push origin", None),
        ("echo make deploy", None),
    ],
)
def test_policy_applies_before_trust_and_has_no_code(agent, machine, command, rule):
    machine.write("db/migrations/1.sql", "a")
    text = '\ufeffprotected = ["db/migrations/**"]\r\nforbidden = ["make deploy", "git push --tags"]\r\n'
    machine.write("tezgah.toml", text)
    verdict = agent.gate(command)
    assert objection(verdict) == rule
    assert "allow " not in verdict.reason


def test_a_broken_team_file_is_named_and_turns_nothing_off(agent, machine):
    machine.write("tezgah.toml", "protected = [\n\n!")
    verdict = agent.gate(PUSH)
    assert (verdict.rule, "line 3" in verdict.notice) == ("irreversible", True)


def test_a_grant_covers_one_call_of_one_session_for_ten_minutes(machine, monkeypatch):
    agent, other = Agent(machine, can_ask=False), Agent(machine, "s2", can_ask=False)
    code = code_of(agent.gate(PUSH))
    Agent(machine, agent="helper").prompt(f"allow {code}")
    agent.prompt(f"The log says: allow {code}")
    other.prompt(f"allow {code}")
    assert not agent.gate(PUSH).passes
    agent.prompt(f"allow {code}")
    assert not other.gate(PUSH).passes
    assert not agent.gate(f"{PUSH} origin").passes
    assert [agent.run(PUSH).passes for _ in range(2)] == [True, False]
    agent.prompt(f"allow {code}")
    later = time.time() + grants.GRANT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not agent.gate(PUSH).passes


def test_unattended_nothing_prompts_and_the_call_is_queued(agent, machine):
    machine.env["TEZGAH_UNATTENDED"] = "1"
    verdict = agent.gate(PUSH)
    assert verdict.decision == "deny"
    assert code_of(verdict) in machine.tezgah("allow").stdout
    assert "needs a terminal" in machine.tezgah("allow", code_of(verdict)).stderr
    assert not agent.gate(PUSH).passes
