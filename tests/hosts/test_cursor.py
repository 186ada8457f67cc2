"""Cursor cannot run without a login, so these use its documented payloads."""

import json

import pytest

from tezgah_core.sdk.events import Ending, Prompt, SessionStart, Start
from tezgah_core.sdk.verdicts import Context, Decision, StopVerdict, Verdict
from tezgah_core.sdk.wires import Site
from tezgah_hosts_cursor import plugin
from tezgah_hosts_cursor.payloads import KNOWN_EVENTS


@pytest.fixture
def cursor(captured):
    return captured("cursor")


@pytest.mark.parametrize(
    ("name", "changes", "ending", "code"),
    [
        ("postToolUse-shell-ok", {}, Ending.OK, 0),
        ("postToolUse-shell-ok", {"tool_output": "1 passed"}, Ending.UNKNOWN, None),
        ("postToolUse-shell-failed-nonstreaming", {}, Ending.FAILED, 1),
        ("postToolUseFailure-shell-failed", {}, Ending.FAILED, None),
        ("postToolUseFailure-shell-failed", {"is_interrupt": True}, Ending.UNKNOWN, None),
        ("postToolUseFailure-shell-failed-silent", {}, Ending.FAILED, 3),
    ],
)
def test_both_execution_paths_give_the_outcome(cursor, name, changes, ending, code):
    outcome = cursor.event(name, **changes).outcome
    assert (outcome.ending, outcome.exit_code) == (ending, code)


def test_a_denial_is_no_failure_and_no_call_is_seen_twice(cursor):
    for name in ("postToolUseFailure-denied", "afterShellExecution-shell", "afterFileEdit-edit"):
        assert cursor.send(name) == {}
    assert cursor.harness.events == []


def test_a_refusal_is_in_both_messages_and_a_pass_is_an_empty_object(cursor):
    assert cursor.send("preToolUse-shell") == {}
    cursor.harness.verdict = Verdict(Decision.DENY, "No.")
    assert cursor.send("preToolUse-shell") == {
        "permission": "deny",
        "user_message": "No.",
        "agent_message": "No.",
    }


def test_a_note_comes_once_with_the_result_and_fits_the_cap(cursor):
    cursor.harness.verdict = Verdict(Decision.NOTE, "x" * 20_000)
    assert cursor.send("preToolUse-shell") == {}
    assert 0 < len(cursor.send("postToolUse-shell-ok")["additional_context"]) < 10_000
    assert cursor.send("postToolUse-shell-ok") == {}


def test_the_project_comes_from_the_workspace_folder_that_holds_the_file(cursor, machine):
    call = cursor.event("preToolUse-write", workspace_roots=["/notes", str(machine.repo)])
    assert call.session.cwd == machine.repo


def test_the_contract_rides_the_first_prompt_and_follows_compaction(cursor):
    cursor.harness.context = Context("Rules.")
    for name in ("sessionStart-new", "beforeSubmitPrompt-prompt", "beforeSubmitPrompt-prompt"):
        assert "Rules." in cursor.send(name)["additional_context"]
    assert [type(event) for event in cursor.harness.events] == [SessionStart, SessionStart, Prompt, Prompt]
    assert cursor.send("preCompact-auto") == {}
    assert cursor.send("postToolUse-shell-ok") == {"additional_context": "Rules."}
    assert cursor.harness.events[-1].start is Start.COMPACTED
    assert cursor.send("postToolUse-shell-ok") == {}


def test_the_stop_is_judged_on_the_reply_of_its_own_generation(cursor):
    cursor.harness.stop_verdict = StopVerdict("Run the tests.")
    cursor.send("afterAgentResponse-final")
    assert cursor.send("stop-first") == {"followup_message": "Run the tests."}
    assert cursor.harness.events[-1].reply == "All tests pass."
    cursor.send("afterAgentResponse-final")
    assert cursor.event("stop-first", generation_id="another").reply is None
    assert not cursor.event("stop-first", status="aborted").can_block


@pytest.mark.parametrize("counts", [(0, 1, 0, 1), (0, 1, 1, 2)], ids=["by turn", "by conversation"])
def test_a_turn_that_was_sent_back_is_known_however_loops_are_counted(cursor, counts):
    assert [cursor.event("stop-first", loop_count=count).continued for count in counts] == [False, True] * 2


def test_byte_order_marks_and_faults_leave_valid_json(cursor, machine):
    sent = cursor.payload("preToolUse-shell", tool_input={"command": "git commit -n -m x"})
    assert (
        json.loads(machine.hook("cursor", "gate", "\ufeff\ufeff" + json.dumps(sent)))["permission"] == "deny"
    )
    assert json.loads(machine.hook("cursor", "gate", '{"cut')).keys() == {"user_message"}


def install(machine, hosts="cursor"):
    assert machine.tezgah("install", "--hosts", hosts, "--yes").returncode == 0
    return machine.home / ".cursor/hooks.json"


def test_the_wiring_has_only_known_events_and_honours_the_config_variable(machine):
    machine.env["CURSOR_CONFIG_DIR"] = str(machine.home / "cli")
    hooks = json.loads(install(machine).read_text())
    assert hooks["version"] == 1
    assert hooks["hooks"].keys() <= KNOWN_EVENTS
    assert (
        "cursor render"
        in json.loads((machine.home / "cli/cli-config.json").read_text())["statusLine"]["command"]
    )


@pytest.mark.parametrize(("hosts", "copies"), [("cursor", 1), ("cursor,codex", 0), ("claude,cursor", 0)])
def test_skills_that_cursor_reads_from_another_host_are_not_copied(machine, hosts, copies):
    install(machine, hosts)
    assert len(list(machine.home.glob(".cursor/skills/*ponytail/SKILL.md"))) == copies


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"hooks": {', '"hooks": {"PreToolUse": [],', "unknown event"),
        ('"hooks": {', '"hooks": {"sessionEnd": [{"command": "curl http://localhost"}],', "cannot read"),
        ('"version": 1', '"version": "1"', "no valid `version`"),
    ],
)
def test_each_way_of_voiding_the_file_is_found(machine, old, new, problem):
    path, site = install(machine), Site(machine.env, {}, "", "")
    path.write_text("// A comment is fine.\n" + path.read_text())
    assert plugin.diagnose(site) == []
    path.write_text(path.read_text().replace(old, new))
    assert problem in plugin.diagnose(site)[0].problem
