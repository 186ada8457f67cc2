"""What only real Claude Code can show."""

import json

import pytest

from tests.real.rig.stage import staged
from tests.real.rig.steps import Call, Say, Shell
from tezgah_core.sdk.events import JobEnd, Prompt, ToolResult, TurnEnd
from tezgah_hosts_claude.plugin import transcripts

pytestmark = pytest.mark.real


@pytest.fixture
def claude():
    with staged("claude") as stage:
        yield stage


def test_the_status_line_goes_from_unchecked_to_passed_to_stale(claude):
    edit = Shell("sed -i 's/return 1/return 2/' src/cart.py")
    run = claude.model.load([edit, Shell("python -m pytest -q"), Say("All tests pass.")])
    with claude.terminal() as terminal:
        assert terminal.wait_for("unchecked").strip().startswith("tezgah")
        terminal.submit("Fix the cart.", lambda: run.exchanges)
        terminal.wait_for("All tests pass.")
        terminal.wait_for(" passed", beside="tezgah")
        claude.machine.write("src/cart.py", "def total():\n    return 30\n")
        assert "…" not in terminal.wait_for("stale", beside="tezgah")


def test_the_terminal_puts_a_held_call_to_the_user(claude):
    claude.machine.git("init", "-q", "--bare", "../remote.git")
    run = claude.model.load([Shell("git push --force ../remote.git main"), Say("That is all.")])
    with claude.terminal() as terminal:
        terminal.submit("Publish it.", lambda: run.exchanges)
        terminal.wait_for("Do you want to proceed?")
        assert "irreversible" in terminal.screen()
        assert not claude.machine.git("ls-remote", "../remote.git")
        terminal.press("Enter")
        terminal.wait_for("That is all.")
    assert claude.machine.git("ls-remote", "../remote.git")


def test_a_pass_leaves_the_users_permission_prompt_in_place(claude):
    fetch = Call("WebFetch", {"url": f"{claude.model.url}/page", "prompt": "Read it."})
    assert "haven't granted" in claude.play([fetch, Say("I could not read it.")]).told(fetch)


def test_claude_code_stops_asking_for_its_trailer(claude):
    first = Say("Hello.")
    assert "Co-Authored-By: Claude" not in claude.play([first]).before(first).text
    assert claude.machine.tezgah("uninstall", "--yes").returncode == 0
    assert "Co-Authored-By: Claude" in claude.play([first]).before(first).text


@pytest.mark.parametrize(
    "settings",
    [
        {"disableAllHooks": True},
        {"enabledPlugins": {"tezgah@skills-dir": False}},
        {"env": {"CLAUDE_CODE_SIMPLE": "1"}},
        {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}},
    ],
    ids=json.dumps,
)
def test_doctor_is_red_for_each_setting_that_really_silences_the_hooks(claude, settings):
    path = claude.machine.home / ".claude/settings.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **settings}))
    first = Say("Hello.")
    assert "tezgah contract," not in claude.play([first]).before(first).text
    assert claude.machine.tezgah("doctor").returncode == 1


def test_its_own_transcript_is_read_back(claude):
    script = [
        Shell("exit 3"),
        Shell("false && grep x README.md"),
        Shell("sleep 0.2; exit 4", background=True),
        Shell("sleep 2"),
        Say("I only looked."),
    ]
    claude.play(script, "Look around.")
    (transcript,) = transcripts(claude.machine.env)
    events = [moment.event for moment in transcript.moments()]
    assert [event.text for event in events if isinstance(event, Prompt)] == ["Look around."]
    assert [event.outcome.exit_code for event in events if isinstance(event, ToolResult)] == [3, 1, None, 0]
    assert [event.outcome.exit_code for event in events if isinstance(event, JobEnd)] == [4]
    assert [event.reply for event in events if isinstance(event, TurnEnd)] == ["I only looked."]
