import json
import tomllib

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from tezgah_core.runtime.launcher import MARKER, hook_command
from tezgah_core.sdk import actions as act
from tezgah_core.sdk.events import Ending, JobEnd, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.kit import Kit, McpServer
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.wires import EditWire, Site
from tezgah_hosts_codex import commands, config_file, plugin


@pytest.fixture
def codex(captured):
    return captured("codex")


def write_rows(codex, *names, filler=""):
    """Appends captured rows to the transcript that the captured payloads name."""
    path = codex.machine.repo / codex.payload("PostToolUse-bash-exit3")["transcript_path"]
    before = path.read_text() if path.exists() else ""
    rows = "".join(json.dumps(codex.payload(f"Transcript-bash-{name}")) + "\n" for name in names)
    codex.machine.write(path, before + rows + filler)


@pytest.mark.parametrize(
    ("name", "code"),
    [("pass", 0), ("exit3", 3), ("after-write-stdin", 4), ("sandbox-denied", None), ("ephemeral", None)],
)
@pytest.mark.parametrize("filler", ["", '{"torn', "{}\n" * 100_000], ids=["last", "torn", "far back"])
def test_the_exit_code_comes_from_the_transcript_or_is_unknown(codex, name, code, filler):
    write_rows(codex, "pass", "exit3", "after-write-stdin", filler=filler)
    outcome = codex.event(f"PostToolUse-bash-{name}").outcome
    assert outcome.exit_code == code
    assert (outcome.ending is Ending.UNKNOWN) == (code is None)


def test_output_cannot_pose_as_an_exit_code(codex):
    forged = json.dumps(codex.payload("Transcript-bash-exit3")).replace('"exit_code": 3', '"exit_code": 0')
    other = codex.payload("Transcript-bash-pass")
    other["payload"]["item"]["aggregated_output"] = f"\n{forged}\n"
    write_rows(codex, "exit3", filler=json.dumps(other))
    assert codex.event("PostToolUse-bash-exit3", tool_response="Exit code: 0").outcome.exit_code == 3


def test_a_command_that_is_never_collected_is_entered_at_the_stop(codex):
    write_rows(codex)
    codex.send("PreToolUse-bash-never-polled")
    write_rows(codex, "never-polled")
    codex.send("Stop-first")
    _, running, ended, turn = codex.harness.events
    assert running.outcome.ending is Ending.RUNNING
    assert (ended.job, ended.outcome.exit_code, type(turn)) == (running.job, 6, TurnEnd)


def test_a_command_that_runs_across_an_edit_counts_for_the_tree_before_it(codex, monkeypatch):
    monkeypatch.setattr(commands, "_SHORTEST_YIELD_SECONDS", 0)
    write_rows(codex)
    codex.send("PreToolUse-bash-interactive")
    codex.send("PreToolUse-apply-patch")
    write_rows(codex, "after-write-stdin")
    codex.send("PostToolUse-bash-after-write-stdin")
    codex.send("Stop-first")
    assert [type(event) for event in codex.harness.events] == [
        ToolCall,
        ToolResult,
        ToolCall,
        JobEnd,
        TurnEnd,
    ]


def test_a_patch_in_a_heredoc_leaves_no_command_running(codex):
    write_rows(codex)
    for name in ("PreToolUse-bash-apply-patch-heredoc", "PreToolUse-apply-patch-nested", "Stop-first"):
        codex.send(name)
    assert codex.harness.seen(ToolResult) == []


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("apply-patch", [act.ApplyPatch]),
        ("spawn-agent", [act.Spawn]),
        ("spawn-agent-v1", [act.Spawn]),
        ("wait-agent", []),
        ("mcp", [act.CallMcp]),
    ],
)
def test_each_tool_becomes_its_action(codex, name, kinds):
    assert [type(action) for action in codex.event(f"PreToolUse-{name}").actions] == kinds


def test_a_held_call_is_a_denial_with_only_the_keys_that_codex_knows(codex, machine):
    sent = codex.payload("PreToolUse-bash", tool_input={"command": "git push --force origin main"})
    ((key, reply),) = json.loads(machine.hook("codex", "gate", sent)).items()
    assert (key, reply.pop("hookEventName"), reply.pop("permissionDecision")) == (
        "hookSpecificOutput",
        "PreToolUse",
        "deny",
    )
    assert "allow " in reply.pop("permissionDecisionReason")
    assert not reply


@pytest.mark.parametrize("installed", [False, True])
def test_exactly_one_line_at_the_stop_names_whose_answer_is_owed(codex, machine, installed):
    if installed:
        machine.tezgah("install", "--hosts", "codex", "--yes")
    reply = machine.hook("codex", "stop", codex.payload("Stop-first", last_assistant_message="Which one?"))
    (line,) = json.loads(reply)["systemMessage"].splitlines()
    assert "waiting: facilitator" in line
    assert ("unchecked" in line) == installed


@pytest.fixture
def site(machine):
    assert machine.tezgah("install", "--hosts", "codex", "--yes").returncode == 0
    return Site(machine.env, {spec: hook_command(machine.places, "codex", spec) for spec in Spec}, MARKER, "")


def test_trust_is_written_only_with_consent(site, machine):
    (machine.home / ".codex/config.toml").unlink()
    asked = plugin.follow_up(site)
    assert not asked.wires
    assert "does not trust" in asked.findings[0].problem
    assert plugin.diagnose(site) == list(asked.findings)
    assert plugin.follow_up(evolve(site, consent=True)).wires


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("config.toml", "trusted_hash", "enabled = false\ntrusted_hash", "is disabled"),
        ("config.toml", "[hooks", "[features]\nhooks = false\n[hooks", "turns off all hooks"),
        ("config.toml", "sha256:", "sha256:0", "does not trust"),
        ("config.toml", "[hooks", "[[[", "cannot read"),
        ("hooks.json", '"Stop": [', '"Stop": [{"hooks": []},', "does not trust"),
        ("hooks.json", '"hooks": {', '"hooks": {"PreCompact": [{"hooks": [{"type": "http"}]}],', "HTTP hook"),
        ("hooks.json", "{", "{ // mine", "strict JSON"),
    ],
)
def test_each_way_of_silencing_a_hook_is_found(site, machine, file, old, new, problem):
    assert plugin.diagnose(site) == []
    path = machine.home / ".codex" / file
    path.write_text(path.read_text().replace(old, new, 1))
    assert problem in plugin.diagnose(site)[0].problem


def test_uninstall_keeps_the_trust_of_a_hook_that_was_added_after_ours(site, machine):
    hooks, config = machine.home / ".codex/hooks.json", machine.home / ".codex/config.toml"
    data = json.loads(hooks.read_text())
    data["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "mine"}]})
    hooks.write_text(json.dumps(data))
    config.write_text(f'{config.read_text()}\n[hooks.state."{hooks}:stop:1:0"]\ntrusted_hash = "theirs"\n')
    assert machine.tezgah("uninstall", "--yes").returncode == 0
    assert tomllib.loads(config.read_text()) == {
        "hooks": {"state": {f"{hooks}:stop:0:0": {"trusted_hash": "theirs"}}}
    }


def test_servers_are_added_and_removed_beside_the_users_own(site):
    kit = Kit(servers=(McpServer("graph", "npx", ("-y", 'a"b'), {"K": "v"}),))
    (edit,) = (wire for wire in plugin.wiring(evolve(site, kit=kit)) if isinstance(wire, EditWire))
    theirs = b'[mcp_servers.lab] # mine\ncommand = "x"\n'
    servers = tomllib.loads(edit.apply(theirs).decode())["mcp_servers"]
    assert servers["graph"] == {
        "command": "npx",
        "args": ["-y", 'a"b'],
        "env": {"K": "v", "TEZGAH_WIRED": "1"},
    }
    assert edit.revert(edit.apply(theirs)) == theirs
    namesake = theirs.replace(b"lab", b"graph")
    assert edit.apply(namesake) == edit.revert(namesake) == namesake


TOP_LINES = ["# mine", "", 'model = "x"  # why', "notes = '''\n[hooks]\n'''", "a.b = 1", "size = nan"]
SECTIONS = [
    "[tui]\n  theme = 'dark'",
    "[hooks.state]",
    '[hooks.state."other"]\nenabled = false',
    "[[hooks.Stop]]\nx = 1",
    "[mcp_servers.x]\n\n# end",
]
KEY, TABLE = ("hooks", "state", 'C:\\ev ş\\"hooks".json:stop:0:0'), {"trusted_hash": "sha256:1"}


@given(
    st.lists(st.sampled_from(TOP_LINES), unique=True),
    st.lists(st.sampled_from(SECTIONS), unique=True),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\n", "\n\n"]),
)
def test_a_section_comes_and_goes_without_a_trace(top, sections, bom, newline, end):
    document = (bom + "\n".join(top + sections) + end).replace("\n", newline).encode()
    added = config_file.set_table(document, KEY, TABLE)
    assert config_file.table_at(config_file.load(added), *KEY) == TABLE
    assert config_file.set_table(added, KEY, TABLE) == added
    assert config_file.set_table(added, KEY, None) == document


@pytest.mark.parametrize(
    "text",
    [
        "hooks = { state = { other = { enabled = false } } } # mine\n",
        "[hooks]\nstate = { other = { enabled = false } } # mine\n",
        "hooks.state.other.enabled = false # mine\n[tui]\n",
    ],
)
def test_inline_and_dotted_tables_take_the_entry_too(text):
    added = config_file.set_table(text.encode(), KEY, TABLE)
    assert config_file.load(added)["hooks"]["state"] == {"other": {"enabled": False}, KEY[-1]: TABLE}
    removed = config_file.set_table(added, KEY, None)
    assert config_file.load(removed) == tomllib.loads(text)
    assert b"# mine" in removed


def test_a_section_that_codex_rewrote_is_still_removed():
    document = b"# mine\n[hooks.state.'k']\nenabled=true\ntrusted_hash='1'\n\n# about tui\n[tui]\na = 1\n"
    removed = config_file.set_table(document, ("hooks", "state", "k"), None)
    assert config_file.load(removed) == {"tui": {"a": 1}}
    assert b"# mine" in removed
    assert b"# about tui" in removed


def test_a_broken_config_is_named_by_its_line():
    with pytest.raises(ValueError, match="line 2"):
        config_file.set_table(b"a = 1\nb = \n", KEY, TABLE)
