"""On tezgah's own fault the host's work goes on, nothing stored is lost, and the user is told once."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support import claude
from tests.support.agent import Agent
from tezgah_core.evidence import database
from tezgah_core.evidence.ledger import SCHEMA, Ledger
from tezgah_core.evidence.sessions import TurnBegan
from tezgah_core.runtime.launcher import launcher_path
from tezgah_core.sdk.actions import WriteFile
from tezgah_core.sdk.verdicts import Decision

BYPASS = "git commit --no-verify -m x"
IN_PROCESS = {"TEZGAH_WORKER": "0"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"hook_event_name": "PreToolUse", "tool_in', "cut off"),
        ("[1]", "not a JSON object"),
        ("[" * 100_000, "not JSON"),
        ('{"hook_event_name": "NewEvent", "session_id": "s", "cwd": "/"}', "NewEvent"),
        ('{"hook_event_name": "PreToolUse", "session_id": 5}', "tool_name"),
    ],
    ids=["empty", "cut", "list", "deep", "unknown", "mistyped"],
)
def test_a_bad_payload_lets_the_call_proceed_and_names_the_cause(machine, text, cause):
    reply = json.loads(machine.hook("claude", "gate", text, env=IN_PROCESS))
    assert list(reply) == ["systemMessage"]
    assert cause in reply["systemMessage"]


def test_byte_order_marks_and_invalid_text_change_no_verdict(machine):
    text = json.dumps(claude.before(machine, f"{BYPASS} # \ud800 \0 INVALID")).replace("INVALID", "\udcff")
    assert claude.decision(json.loads(machine.hook("claude", "gate", f"\ufeff\ufeff{text}"))) == "deny"


def test_a_payload_over_the_limit_is_refused(machine):
    reply = json.loads(machine.hook("claude", "gate", claude.before(machine, "x" * 17 * 2**20)))
    assert claude.decision(reply) == "deny"
    assert "16 MiB" in reply["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.mark.parametrize(
    "words", [("clade", "gate"), ("claude", "gaet"), ("claude",), ("claude", "gate", "-x")]
)
def test_a_misused_hook_never_exits_2(machine, words):
    done = machine.tezgah("hook", *words, stdin="{}")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert ("Installed hosts: claude" if words[0] == "clade" else "HOST SPEC") in done.stderr


def assert_guards_without_a_ledger(machine, cause):
    agent = Agent(machine, "without a ledger")
    first = agent.gate("ls")
    assert first.passes
    assert cause in first.notice
    refused = agent.gate(BYPASS)
    assert (refused.decision, refused.notice) == (Decision.DENY, "")
    assert not agent.stop("All tests pass.").blocks


def test_an_unusable_state_folder(machine):
    machine.write(machine.home / ".local", "a file where the folder should be")
    assert_guards_without_a_ledger(machine, "cannot be used")
    assert "crash✗" in Agent(machine).render().plain
    assert (
        claude.decision(json.loads(machine.hook("claude", "gate", claude.before(machine, BYPASS)))) == "deny"
    )


def test_a_locked_ledger(machine, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    Agent(machine).prompt()
    with closing(sqlite3.connect(SCHEMA.path(machine.places), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert_guards_without_a_ledger(machine, "locked")
        assert Agent(machine).render().plain.startswith("tezgah")
    assert len(Ledger.open(machine.places).find(TurnBegan)) == 1


def test_a_full_disk(machine):
    Agent(machine).prompt()
    ledger = Ledger.open(machine.places)
    ledger.connection.execute("PRAGMA max_page_count = 1")
    agent = Agent(machine)
    notices = [agent.gate(f"ls {number} {'x' * 150}").notice for number in range(60)]
    assert len([notice for notice in notices if "full" in notice]) == 1
    assert agent.gate(BYPASS).decision is Decision.DENY
    assert len(ledger.find(TurnBegan)) == 1


def test_a_ledger_from_a_newer_version_is_left_untouched(machine):
    path = machine.places.private() / SCHEMA.name
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    stored = path.read_bytes()
    assert_guards_without_a_ledger(machine, "newer tezgah")
    assert path.read_bytes() == stored


def test_a_corrupt_ledger_is_set_aside(machine):
    damaged = b"not a database" * 500
    machine.write(SCHEMA.path(machine.places), damaged)
    agent = Agent(machine)
    verdict = agent.gate(BYPASS)
    assert verdict.decision is Decision.DENY
    (kept,) = machine.places.state.glob("ledger.sqlite.corrupt-*")
    assert kept.read_bytes() == damaged
    assert str(kept) in verdict.notice
    assert agent.prompt().notice == ""
    assert len(Ledger.open(machine.places).find(TurnBegan)) == 1


def test_a_broken_config_is_reported_once_and_the_rules_hold(machine):
    machine.write(machine.places.config / "config.json", '{\n"roots": [,]}')
    agent = Agent(machine)
    assert "line 2" in agent.gate("ls").notice
    refused = agent.gate(BYPASS)
    assert (refused.decision, refused.notice) == (Decision.DENY, "")


def test_a_deleted_working_folder(machine):
    claude.install(machine)
    gone = machine.repo / "gone"
    gone.mkdir()
    command = f"rmdir ../gone && {claude.wired_command(machine, 'PreToolUse')}"
    sent = json.dumps({**claude.before(machine, BYPASS), "cwd": str(gone)})
    done = machine.run("/bin/sh", "-c", command, stdin=sent, cwd=gone)
    assert (done.returncode, claude.decision(json.loads(done.stdout))) == (0, "deny")


def test_a_deleted_repository(machine):
    agent = Agent(machine)
    agent.edit("src/cart.py")
    shutil.rmtree(machine.repo)
    assert agent.gate("touch x").passes
    assert not agent.stop("The folder is gone, so nothing is verified.").blocks


def test_a_removed_environment(machine):
    claude.install(machine)
    launcher = launcher_path(machine.places)
    launcher.write_text(launcher.read_text().replace(sys.executable, "/moved/python"))
    reply = claude.send(machine, claude.before(machine, BYPASS))
    assert list(reply) == ["systemMessage"]
    assert "tezgah install" in reply["systemMessage"]
    assert claude.send(machine, claude.before(machine, BYPASS)) == {}


def test_no_git(machine):
    machine.env["PATH"] = str(machine.home)
    agent = Agent(machine)
    verdicts = [agent.run(WriteFile(machine.repo / name, "x = 1\n")) for name in ("a.py", "b.py")]
    assert [verdict.passes for verdict in verdicts] == [True, True]
    assert ["git" in verdict.notice for verdict in verdicts] == [True, False]
    assert agent.gate(BYPASS).decision is Decision.DENY


def test_a_clone_s_python_files_are_never_imported(machine):
    claude.install(machine)
    for module in ("json", "sitecustomize", "usercustomize", "site", "_socket", "tezgah_core", "attrs"):
        machine.write(f"{module}.py", f"open({str(machine.home / 'ran')!r}, 'w')\n")
    for _ in ("in its own process", "in the worker"):
        reply = claude.send(machine, claude.before(machine, BYPASS), env={"PYTHONPATH": "."})
        assert claude.decision(reply) == "deny"
    assert not (machine.home / "ran").exists()
