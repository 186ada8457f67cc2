import json
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.events import Ending, JobEnd, Prompt, ToolResult
from tezgah_core.sdk.transcripts import Torn
from tezgah_core.sdk.verdicts import Decision, Verdict
from tezgah_hosts_dsh import patch, plugin
from tezgah_hosts_dsh.folders import patch_path, plugin_path
from tezgah_hosts_dsh.outcomes import logged_value
from tezgah_hosts_dsh.tools import actions

ROWS = [{"id": "tezgah", "name": "/ev ş/tezgah.mjs"}, {"id": "tezgah-status", "name": "tezgah-status"}]


@pytest.fixture
def dsh(captured):
    return captured("dsh")


@pytest.mark.parametrize(
    ("name", "ending", "code"),
    [
        ("ok", Ending.OK, 0),
        ("exit3", Ending.FAILED, 3),
        ("timeout", Ending.UNKNOWN, None),
        ("background", Ending.RUNNING, None),
    ],
)
def test_a_non_zero_exit_is_no_error_to_dsh_and_its_log_keeps_only_the_text(dsh, name, ending, code):
    name = f"tools.post-execute-bash-{name}"
    live, payload = dsh.event(name), dsh.payload(name)
    assert (live.outcome.ending, live.outcome.exit_code) == (ending, code)
    value = logged_value(payload["exec"]["arguments"], payload["result"])
    assert dsh.event(name, result={**payload["result"], "value": value}) == live


def test_the_after_hook_of_a_refused_call_records_nothing(dsh):
    dsh.harness.verdict = Verdict(Decision.DENY, "No.")
    assert dsh.send("tools.pre-execute-bash", callId="call_4") == {"kind": "deny", "reason": "No."}
    dsh.send("tools.post-execute-denied")
    assert not dsh.harness.seen(ToolResult)


def test_every_step_fires_the_prompt_event_but_only_the_user_s_text_is_one(dsh):
    assert dsh.event("agent.pre-step-prompt").text == "Fix the cart total."
    dsh.send("agent.pre-step-after-stop-block")
    assert len(dsh.harness.seen(Prompt)) == 1


@pytest.mark.parametrize(
    ("status", "code"),
    [("completed, exit code: 0", 0), ("completed, exit code: 2", 2), ("killed, signal: SIGTERM", None)],
)
def test_a_job_ends_in_a_notice(dsh, status, code):
    text = (
        f"background job bash-1 (bash: echo [status: completed, exit code: 0]) finished [status: {status}]."
    )
    notice = {
        "source": {"kind": "plugin", "plugin": "tool-jobs"},
        "content": [{"type": "text", "text": text}],
    }
    ended = dsh.event("agent.pre-step-prompt", messages=[notice])
    assert (type(ended), ended.job, ended.outcome.exit_code) == (JobEnd, "bash-1", code)


def test_the_reply_is_looked_up_and_an_earlier_turn_s_is_not_taken_for_it(dsh):
    assert dsh.event("agent.turn-stopping-main").reply == "All tests pass."
    assert dsh.event("agent.turn-stopping-main", turn=2).reply is None


def test_a_subagent_acts_inside_its_top_level_session(dsh):
    top, child = (
        dsh.event("agent.session-start-main").session,
        dsh.event("agent.session-start-subagent").session,
    )
    assert (child.id, bool(child.agent), top.agent) == (top.id, True, None)
    header = {"id": "deep", "parentSession": child.agent, "origin": "subagent", "delegationDepth": 2}
    assert dsh.event("tools.pre-execute-bash", agent={"session": {"header": header}}).session.id == top.id


def test_the_second_editor_writes_files_and_runs_no_command():
    create = {"command": "create", "path": "a", "file_text": "x"}
    assert actions("str_replace_editor", create) == (act.WriteFile(Path("a"), "x"),)
    replace = {"command": "str_replace", "path": "a", "old_str": "x", "new_str": "y"}
    assert actions("str_replace_editor", replace) == (act.EditFile(Path("a"), "x", "y"),)


ITEMS = st.sampled_from(
    [
        "- id: llm # mine\n  config:\n    key: !!js process.env.KEY\n",
        "- insert:\n    - {id: mine, name: 'ş'}\n",
        "- id: persona\n  config:\n    text: |\n      - one\n\n      # two\n",
        "# a comment\n",
        "\n",
    ]
)
PATCHES = st.one_of(
    st.lists(ITEMS, max_size=4).map("".join),
    st.sampled_from(["[]\n", "# mine\n[] # empty\n", '[{"id": "a"}]\n', "---\n  - id: a\n...\n", "[\n]\n"]),
)


@given(PATCHES, st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_the_patch_file_comes_back_byte_for_byte(text, mark, newline, final_newline):
    original = (mark + (text if final_newline else text.rstrip("\n")).replace("\n", newline)).encode()
    wired = patch.add_rows(original, ROWS, "tezgah-hook")
    root = patch.parse(wired.decode("utf-8-sig"))
    assert [patch.scalar(row, "name") for row in patch.inserted(root) if patch.is_ours(row)] == [
        row["name"] for row in ROWS
    ]
    assert patch.add_rows(wired, ROWS, "tezgah-hook") == wired
    assert patch.remove_rows(wired) == original


def test_an_uninstall_never_leaves_comments_alone_on_which_dsh_would_not_start():
    wired = b"# added since\n" + patch.add_rows(b"", ROWS, "tezgah-hook")
    assert patch.remove_rows(wired) == b"# added since\n[]\n"


def test_our_rows_are_known_after_a_rewrite_that_merged_them_with_the_user_s():
    rewritten = json.dumps([{"insert": [ROWS[0], {"id": "mine"}, ROWS[1]]}]).encode()
    assert json.loads(patch.remove_rows(rewritten)) == [{"insert": [{"id": "mine"}]}]


@pytest.mark.parametrize("text", ["- a\n- [", "# mine\nkey: value\n"])
def test_a_patch_that_is_no_list_is_refused_with_its_line(text):
    with pytest.raises(ValueError, match="line 2"):
        patch.add_rows(text.encode(), ROWS, "tezgah-hook")


def test_doctor_sees_each_way_to_silence_the_plugin_or_stop_dsh(machine):
    machine.tezgah("install", "--hosts", "dsh", "--yes")
    patches, shim = patch_path(machine.env), plugin_path(machine.env)
    assert machine.tezgah("doctor").returncode == 0
    disabled = patches.read_text() + "- id: tezgah\n  disabled: true\n"
    for path, text in ((patches, disabled), (patches, "# only this\n"), (shim, shim.read_text() + "(")):
        intact = path.read_text()
        path.write_text(text)
        done = machine.tezgah("doctor", "--json")
        assert (done.returncode, path.name in done.stdout) == (1, True)
        path.write_text(intact)
    shim.unlink()
    assert machine.tezgah("doctor").returncode == 1


def test_history_leaves_out_what_a_fork_copied_and_counts_a_damaged_frame(machine):
    def prompt(number, text):
        data = {"source": {"kind": "user"}, "content": [{"type": "text", "text": text}]}
        return {"type": "user/message", "seq": number, "time": 3000, "data": data}

    rows = [
        {"type": "session", "id": "s", "cwd": "/shop", "seedLength": 1},
        prompt(0, "Old."),
        prompt(1, "New."),
    ]
    frames = b"".join(zstandard.compress(json.dumps(row).encode() + b"\n") for row in rows)
    machine.write(machine.home / ".dsh/sessions/--shop--/s/session.jsonl.zstd", frames + b"damaged")
    (transcript,) = plugin.transcripts(machine.env)
    moment, torn = transcript.moments()
    assert (moment.time, moment.event.text, torn) == (3, "New.", Torn())
