import json
from pathlib import Path

import pytest

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.events import Ending, JobEnd, Prompt, ToolResult, TurnEnd
from tezgah_core.sdk.transcripts import Torn
from tezgah_core.sdk.verdicts import Decision, StopVerdict, Verdict
from tezgah_hosts_omp import plugin
from tezgah_hosts_omp.folders import extension_path
from tezgah_hosts_omp.tools import actions

TOP = "01a2d767-df2b-77be-8ee5-ff8b9dd1cbac"
CART = Path("cart.py")


@pytest.fixture
def omp(captured):
    return captured("omp")


def changed(omp, name, **fields):
    return {"event": {**omp.payload(name)["event"], **fields}}


@pytest.mark.parametrize(
    ("name", "ending", "code", "job"),
    [
        ("ok", Ending.OK, 0, None),
        ("exit3", Ending.FAILED, 3, None),
        ("timeout", Ending.UNKNOWN, None, None),
        ("auto-background", Ending.RUNNING, None, "bg_2"),
    ],
)
def test_a_success_has_no_exit_code_and_neither_has_a_backgrounded_command(omp, name, ending, code, job):
    result = omp.event(f"tool_result-bash-{name}")
    assert (result.outcome.ending, result.outcome.exit_code, result.job) == (ending, code, job)


@pytest.mark.parametrize("failed", [True, None])
def test_no_exit_code_is_a_pass_only_when_omp_says_that_nothing_failed(omp, failed):
    name = "tool_result-bash-ok"
    assert omp.event(name, **changed(omp, name, isError=failed)).outcome.ending is Ending.UNKNOWN


@pytest.mark.parametrize(("name", "job", "code"), [("ok", "bg_2", 0), ("exit4", "bg_1", 4)])
def test_a_background_outcome_comes_from_the_text_of_a_later_message(omp, name, job, code):
    ended = omp.event(f"message_end-background-{name}", ctx=omp.payload("tool_result-bash-ok")["ctx"])
    assert (ended.job, ended.outcome.exit_code) == (job, code)


def test_a_failed_job_cannot_print_its_way_to_a_pass(omp):
    payload = omp.payload("tool_result-bash-ok")
    ended = omp.event("message_end-background-ok", ctx={**payload["ctx"], "jobs": {"bg_2": "failed"}})
    assert ended.outcome.ending is Ending.UNKNOWN


def test_an_mcp_call_is_no_file_write_though_both_events_share_an_id(omp):
    outer, inner = omp.event("tool_call-mcp-outer"), omp.event("tool_call-mcp-inner")
    assert (outer.id, outer.actions) == (inner.id, ())
    assert inner.actions == (act.CallMcp("demo", "echo", {"text": "hi"}),)


@pytest.mark.parametrize(
    ("tool", "given", "expected"),
    [
        (
            "bash",
            {"command": "ls", "cwd": "src", "env": {"A": 1}},
            [act.RunShell("ls", Path("src"), {"A": "1"})],
        ),
        ("eval", {"language": "py", "code": "1"}, [act.RunCode("python", "1")]),
        ("hub", {"op": "start", "application": "git", "args": ["a b"]}, [act.RunShell("git 'a b'")]),
        ("hub", {"op": "send", "name": "sh", "text": "ls"}, [act.RunShell("ls")]),
        ("hub", {"op": "wait"}, []),
        ("read", {"path": "cart.py:10-20"}, [act.ReadFile(CART)]),
        ("read", {"path": "skill://ponytail/a.md"}, [act.LoadSkill("ponytail")]),
        ("edit", {"input": "[cart.py#89B2]\nPUT 2.=2:\n+x"}, [act.EditFile(CART, "", "x")]),
        (
            "edit",
            {"input": "[a#89B2]\nREM\n[cart.py]\n+x"},
            [act.DeleteFile(Path("a")), act.EditFile(CART, "", "x")],
        ),
        ("edit", {"input": "[a#89B2]\nMV cart.py"}, [act.DeleteFile(Path("a")), act.EditFile(CART, "", "")]),
        ("edit", {"path": "cart.py", "old_string": "a", "new_string": "b"}, [act.EditFile(CART, "a", "b")]),
        ("edit", {"path": "cart.py", "edits": [{"diff": "-a\n+b"}]}, [act.EditFile(CART, "a", "b")]),
        ("edit", {"input": "*** Delete File: a"}, [act.ApplyPatch("*** Delete File: a")]),
        ("edit", {"input": "no header"}, [act.Opaque()]),
        ("newer_tool", {}, [act.Opaque()]),
    ],
)
def test_every_route_to_a_shell_or_a_file_is_seen(tool, given, expected):
    assert list(actions(tool, given)) == expected


def test_a_subagent_acts_inside_its_top_level_session(omp):
    assert omp.event("session_start-main").session.agent is None
    session = omp.event("session_start-subagent").session
    assert session.id == TOP
    assert session.agent


def test_a_pass_says_nothing_and_only_a_held_call_may_be_confirmed(omp):
    assert omp.send("tool_call-bash") is None
    omp.harness.verdict = Verdict(Decision.DENY, "No.")
    assert omp.send("tool_call-bash") == {"block": True, "reason": "No."}
    omp.harness.verdict = Verdict(Decision.ASK, "Sure?")
    assert omp.send("tool_call-bash") == {"block": True, "reason": "Sure?", "confirm": True}
    assert not omp.event("tool_call-bash").can_ask


def test_a_claim_is_still_judged_where_a_running_job_withholds_the_stop(omp):
    omp.harness.stop_verdict = StopVerdict(notice="Unproven.")
    assert omp.send("agent_end-final") is None
    assert omp.send("agent_end-background-pending") == {"notice": "Unproven."}
    (turn,) = omp.harness.events
    assert (turn.reply, turn.can_block) == ("All tests pass.", False)


def test_blocks_are_uncapped_and_come_back_as_a_prompt_so_tezgah_counts_its_own(omp, machine):
    def send(spec, name, **fields):
        return machine.hook("omp", spec, omp.payload(name, **changed(omp, name, **fields)))

    send("arm", "before_agent_start-prompt")
    reason = json.loads(send("stop", "session_stop-first"))["reason"]
    assert send("arm", "before_agent_start-after-stop-block", prompt=reason) == ""
    assert "decision" not in send("stop", "session_stop-first")


@pytest.mark.parametrize(
    ("env", "folder"),
    [
        ({}, ".omp/agent"),
        ({"PI_CONFIG_DIR": ".pi"}, ".pi/agent"),
        ({"PI_CODING_AGENT_DIR": "~/mine"}, "mine"),
        ({"OMP_PROFILE": "work", "PI_CODING_AGENT_DIR": "/mine"}, ".omp/profiles/work/agent"),
    ],
)
def test_the_extension_goes_where_omp_looks(env, folder):
    assert extension_path({"HOME": "/h", **env}) == Path("/h", folder, "extensions/tezgah.ts")


def test_the_extension_is_no_symlink_and_doctor_sees_each_way_to_silence_it(machine):
    assert machine.tezgah("install", "--hosts", "omp", "--yes").returncode == 0
    extension = extension_path(machine.env)
    assert not extension.is_symlink()
    assert machine.tezgah("doctor").returncode == 0
    settings, source = extension.parents[1] / "config.yml", extension.read_text()
    for text in ("disabledExtensions: [extension-module:tezgah]", "disabledProviders:\n- native", "a: ["):
        settings.write_text(text)
        done = machine.tezgah("doctor", "--json")
        assert (done.returncode, "config.yml" in done.stdout) == (1, True)
    settings.unlink()
    extension.write_text(source + "(")
    assert machine.tezgah("doctor").returncode == 1


def test_a_transcript_with_a_job_a_call_that_never_ended_and_a_torn_line(omp, machine):
    def message(role, content, **more):
        return {"type": "message", "message": {"role": role, "content": content, **more}}

    def call(name):
        asked = {"type": "toolCall", "id": name, "name": "bash", "arguments": {"command": "pytest"}}
        return message("assistant", [{"type": "text", "text": "Testing."}, asked])

    started = omp.payload("tool_result-bash-auto-background")["event"]
    rows = [
        {"type": "session", "id": TOP, "cwd": "/shop", "timestamp": "1970-01-01T00:00:05Z"},
        message("user", "Fix it."),
        call("call_3"),
        {"type": "message", "message": {**started, "role": "toolResult"}},
        {**omp.payload("message_end-background-ok")["event"]["message"], "type": "custom_message"},
        call("call_4"),
        message("assistant", [{"type": "text", "text": "Done."}, None]),
    ]
    text = "\ufeff" + "".join(json.dumps(row) + "\r\n" for row in rows) + '{"type": "mes'
    machine.write(machine.home / f".omp/agent/sessions/-shop/2027-01-02T17-17-18-507Z_{TOP}.jsonl", text)
    (transcript,) = plugin.transcripts(machine.env)
    moments = list(transcript.moments())
    moments.remove(Torn())
    prompt, running, ended, lost, turn = events = [moment.event for moment in moments]
    assert list(map(type, events)) == [Prompt, ToolResult, JobEnd, ToolResult, TurnEnd]
    assert (prompt.session.id, prompt.session.cwd, moments[0].time) == (TOP, Path("/shop"), 5)
    assert (running.job, ended.job, ended.outcome.exit_code) == ("bg_2", "bg_2", 0)
    assert (lost.outcome.ending, turn.reply) == (Ending.UNKNOWN, "Done.")
