import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.events import Ending, Prompt, TurnEnd
from tezgah_core.sdk.transcripts import Torn
from tezgah_core.sdk.verdicts import Context, Decision, Verdict
from tezgah_hosts_opencode import plugin
from tezgah_hosts_opencode.folders import database_path, plugin_path

FINAL = "experimental.text.complete-final"


@pytest.fixture
def opencode(captured):
    return captured("opencode")


def test_arguments_are_in_the_output_before_a_tool_and_in_the_input_after_it(opencode):
    before, after = opencode.event("tool.execute.before-bash"), opencode.event("tool.execute.after-bash-ok")
    assert before == after.call
    assert before.actions == (act.RunShell("echo NOTE"),)


@pytest.mark.parametrize(("name", "code"), [("ok", 0), ("exit3", 3), ("timeout", None)])
def test_the_exit_code_is_in_the_metadata(opencode, name, code):
    outcome = opencode.event(f"tool.execute.after-bash-{name}").outcome
    assert (outcome.exit_code, outcome.ending is Ending.UNKNOWN) == (code, code is None)


def test_a_tool_that_fails_outright_is_recorded_from_the_bus(opencode):
    assert opencode.event("message.part.updated-edit-failed").outcome.ending is Ending.FAILED


def test_a_call_that_tezgah_refused_is_not_recorded_as_one_that_ran(opencode):
    opencode.harness.verdict = Verdict(Decision.DENY, "No.")
    call = {**opencode.payload("tool.execute.before-bash")["input"], "callID": "call_4"}
    assert opencode.send("tool.execute.before-bash", input=call) == {"block": True, "reason": "No."}
    opencode.send("message.part.updated-denied")
    assert len(opencode.harness.events) == 1


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("apply_patch", act.ApplyPatch),
        ("edit", act.EditFile),
        ("write", act.WriteFile),
        ("read", act.ReadFile),
        ("grep", act.Search),
        ("mcp", act.CallMcp),
        ("skill", act.LoadSkill),
        ("task", act.Spawn),
    ],
)
def test_each_tool_is_known(opencode, name, kind):
    assert list(map(type, opencode.event(f"tool.execute.before-{name}").actions)) == [kind]


def test_the_contract_goes_in_the_system_prompt_and_the_reminder_in_a_hidden_part(opencode):
    opencode.harness.context = Context("Rules.")
    assert opencode.send("session.created-main") == {"system": ["Rules."]}
    assert opencode.send("chat.message-tui") == {
        "parts": [{"type": "text", "text": "Rules.", "synthetic": True}]
    }


def test_the_quotes_that_run_adds_are_not_part_of_the_prompt(opencode):
    assert opencode.event("chat.message-run").text == "Fix the cart total."


def test_a_subagent_s_later_events_count_for_its_parent(opencode):
    parent = opencode.event("session.created-main").session
    child = opencode.event("session.created-subagent").session
    later = opencode.event("chat.message-subagent").session
    assert (later.id, later.agent) == (parent.id, child.agent)


def test_a_compaction_summary_is_not_judged(opencode):
    session = {"sessionID": opencode.payload(FINAL)["input"]["sessionID"]}
    opencode.send("experimental.session.compacting-manual", input=session)
    opencode.send(FINAL)
    assert not opencode.harness.seen(TurnEnd)
    opencode.send("session.compacted-manual", properties=session)
    assert opencode.event(FINAL).reply == "All tests pass."


def test_commentary_does_not_spend_the_block_and_the_reason_begins_no_turn(opencode, machine):
    def say(text, **seen):
        reply = machine.hook("opencode", "stop", opencode.payload(FINAL, output={"text": text}, **seen))
        return json.loads(reply or "{}").get("reason")

    machine.hook("opencode", "arm", opencode.payload("chat.message-run"))
    assert not say("Let me patch it.")
    assert not say("All tests pass. Next, the docs.", callsTools=True)
    assert say("All tests pass. Next, the docs.")
    parts = [{"type": "text", "text": say("All tests pass.", blockedCalledTools=True)}]
    assert (
        machine.hook("opencode", "arm", opencode.payload("chat.message-run", output={"parts": parts})) == ""
    )
    assert not say("All tests pass.")
    assert "unproven" in machine.hook("opencode", "stop", opencode.payload("session.idle-main"))


def test_no_global_agents_file_is_written_and_the_user_s_own_settings_file_is_used(machine):
    folder = plugin_path(machine.env).parents[1]
    settings = machine.write(folder / "tui.jsonc", '{\n  // mine\n  "plugin": ["./mine.tsx",],\n}\n')
    assert machine.tezgah("install", "--hosts", "opencode", "--yes").returncode == 0
    assert not (folder / "AGENTS.md").exists()
    assert not (folder / "tui.json").exists()
    assert all(text in settings.read_text() for text in ("// mine", "./mine.tsx", "./tui/tezgah.tsx"))


def test_doctor_sees_each_way_to_silence_the_plugin(machine):
    machine.tezgah("install", "--hosts", "opencode", "--yes")
    assert machine.tezgah("doctor").returncode == 0
    done = machine.tezgah("doctor", env={"OPENCODE_PURE": "1"})
    assert (done.returncode, "OPENCODE_PURE" in done.stdout) == (1, True)
    plugin_path(machine.env).write_text(plugin_path(machine.env).read_text() + "(")
    assert machine.tezgah("doctor").returncode == 1


def write_history(machine, *messages):
    path = machine.write(database_path(machine.env), b"")
    with closing(sqlite3.connect(path)) as store, store:
        store.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, time_created, time_updated);
            CREATE TABLE message (id, data);
            CREATE TABLE part (id, message_id, session_id, time_updated, data);
            INSERT INTO session VALUES ('top', NULL, '/shop', 1000, 9000);
        """)
        for number, (message, part) in enumerate(messages):
            store.execute("INSERT INTO message VALUES (?, ?)", (number, json.dumps(message)))
            store.execute("INSERT INTO part VALUES (1, ?, 'top', 2000, ?)", (number, part))
    return path


def test_history_skips_summaries_counts_torn_rows_and_writes_nothing(machine):
    text = json.dumps({"type": "text", "text": "All tests pass."})
    path = write_history(
        machine,
        ({"role": "user", "summary": {"diffs": []}}, text),
        ({"role": "assistant", "summary": True}, text),
        ({"role": "assistant"}, text[:9]),
        ({"role": "assistant", "finish": "tool-calls"}, text),
    )
    (transcript,) = plugin.transcripts(machine.env)
    prompt, torn = transcript.moments()
    assert (type(prompt.event), prompt.event.session.cwd, torn) == (Prompt, Path("/shop"), Torn())
    assert (transcript.modified, transcript.size) == (9, 3 * len(text) + 9)
    assert list(path.parent.iterdir()) == [path]


def test_a_damaged_store_is_named(machine):
    machine.write(database_path(machine.env), "not a database" * 100)
    with pytest.raises(TezgahError, match=r"opencode\.db cannot be read"):
        plugin.transcripts(machine.env)
