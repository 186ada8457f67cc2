"""What omp, opencode and dsh share: a shim inside the host, a surface of their own, readable history."""

import os
import signal
from contextlib import contextmanager

import pytest

from tests.real.rig.browser import dsh_page
from tests.real.rig.stage import staged
from tests.real.rig.steps import Delegate, Say, Shell
from tests.real.rig.terminal import wait_until
from tezgah_core.runtime.control import worker_state
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.events import Prompt, ToolResult, TurnEnd

pytestmark = pytest.mark.real

BYPASS = "git commit --allow-empty --no-verify -m Fix"


@pytest.fixture(params=["omp", "opencode", "dsh"])
def stage(request):
    with staged(request.param) as made:
        yield made


@contextmanager
def surface(stage):
    with dsh_page(stage) if stage.host == "dsh" else stage.terminal() as shown:
        yield shown


def prompt(stage, shown, text, script):
    run = stage.model.load(script)
    shown.submit(text, lambda: run.exchanges)
    return run


def test_the_line_goes_from_unchecked_to_passed_to_stale(stage):
    with surface(stage) as shown:
        prompt(stage, shown, "Look around.", [Say("It is a shop.")])
        shown.wait_for("It is a shop.")
        assert shown.wait_for("· unchecked").strip().startswith("tezgah ·")
        prompt(stage, shown, "Test it.", [Shell("python -m pytest -q"), Say("The run has ended.")])
        shown.wait_for("· passed 1")
        shown.wait_for("The run has ended.")
        stage.machine.write("src/cart.py", "def total():\n    return 22\n")
        shown.wait_for("· stale")
        if stage.host == "omp":
            return
        if stage.host == "dsh":
            shown.page.locator("[data-tezgah=line] button").click()
        else:
            shown.submit("/tezgah-legend")
        shown.wait_for("the tree changed after the last check")


def test_a_slash_command_is_applied_and_the_user_is_told(stage):
    reply = Say("The level is set.")
    with surface(stage) as shown:
        run = prompt(stage, shown, "/tezgah:ponytail ultra", [reply])
        shown.wait_for("at level ultra")
        assert "at level ultra" in run.before(reply).text


def test_the_gate_holds_when_the_worker_is_killed(stage):
    def kill_worker(run):
        worker = wait_until(lambda: worker_state(stage.machine.places), lambda: "No worker was started.")
        os.kill(worker.pid, signal.SIGKILL)

    first, second = Shell(BYPASS, before=kill_worker), Shell(BYPASS + " -q")
    run = stage.play([Shell("true"), first, second, Say("The hooks stay on.")])
    assert "shortcut" in run.told(first)
    assert "shortcut" in run.told(second)


def test_the_history_is_read_as_it_happened(stage):
    subagent = Delegate("LOOK-AROUND the shop", [Shell("exit 4"), Say("I looked.")])
    script = [Shell("echo fine"), Shell("exit 3"), subagent, Say("All tests pass."), Say("Nothing was run.")]
    stage.play(script, 'Fix the "cart".')
    (transcript,) = installed().host(stage.host).hook.transcripts(env=stage.machine.env)
    events = [moment.event for moment in transcript.moments()]
    shell = [
        (event.call.actions[0].command, event.outcome.exit_code, bool(event.call.session.agent))
        for event in events
        if isinstance(event, ToolResult) and any(isinstance(one, RunShell) for one in event.call.actions)
    ]
    assert shell == [("echo fine", 0, False), ("exit 3", 3, False), ("exit 4", 4, True)]
    assert events[0] == Prompt(events[0].session, 'Fix the "cart".')
    assert events[0].session.cwd == stage.machine.repo
    replies = [event.reply for event in events if isinstance(event, TurnEnd)]
    assert replies == ["All tests pass.", "Nothing was run."]


def test_the_host_still_starts_after_an_uninstall(stage):
    assert stage.machine.tezgah("uninstall", "--yes").returncode == 0
    last = Say("All tests pass.")
    run = stage.play([Shell(BYPASS), last])
    assert "tezgah" not in run.before(last).text.replace(str(stage.program.parents[3]), "")
    assert stage.machine.git("rev-list", "--count", "HEAD") == "2"
