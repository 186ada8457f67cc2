"""What only real Codex can show."""

import json

import pytest

from tests.real.drivers.codex import script
from tests.real.rig.stage import staged
from tests.real.rig.steps import Call, Delegate, Say, Shell
from tests.support.machine import SCRIPTS
from tezgah_core.sdk.events import Prompt, TurnEnd
from tezgah_hosts_codex.plugin import transcripts

pytestmark = pytest.mark.real

EDIT = "sed -i 's/return 1/return 2/' src/cart.py"


@pytest.fixture
def codex():
    with staged("codex", install=False) as stage:
        yield stage


def is_armed(codex):
    first = Say("Hello.")
    return "tezgah contract," in codex.play([first]).before(first).text


def edit_hooks(codex, change):
    path = codex.machine.home / ".codex/hooks.json"
    data = json.loads(path.read_text())
    change(data["hooks"]["SessionStart"])
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("folder", ["default", "linked", "variable", "linked variable"])
def test_trust_that_was_recorded_before_codex_was_installed_holds(codex, folder):
    machine = codex.machine
    if folder != "default":
        real = (machine.home / ".codex").rename(machine.home / "dotfiles")
        link = machine.home / (".codex" if folder == "linked" else "link")
        link.symlink_to(real)
        if "variable" in folder:
            machine.env["CODEX_HOME"] = str(link if "linked" in folder else real)
    done = machine.tezgah("install", "--hosts", "codex", "--yes", env={"PATH": f"{SCRIPTS}:/usr/bin:/bin"})
    assert done.returncode == 0
    assert "could not be asked" in done.stdout + done.stderr
    assert is_armed(codex)
    assert machine.tezgah("doctor").returncode == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda groups: groups.insert(0, {"hooks": [{"type": "command", "command": "true"}]}),
        lambda groups: groups[0]["hooks"][0].update(timeout=7),
        lambda groups: groups[0].update(matcher="startup"),
        lambda groups: groups.append({"hooks": [{"type": "http", "url": "http://127.0.0.1:9/"}]}),
    ],
    ids=["a group before ours", "another timeout", "a matcher", "an HTTP hook"],
)
def test_doctor_is_red_for_each_edit_that_really_silences_a_hook(codex, change):
    codex.install()
    edit_hooks(codex, change)
    assert not is_armed(codex)
    assert codex.machine.tezgah("doctor").returncode == 1


def test_a_new_install_restores_the_trust_that_a_move_voided(codex):
    codex.install()
    edit_hooks(
        codex, lambda groups: groups.insert(0, {"hooks": [{"type": "command", "command": "touch ran"}]})
    )
    codex.install()
    assert is_armed(codex)
    assert not (codex.machine.repo / "ran").exists(), "someone else's hook was trusted"


def test_each_file_of_a_patch_is_gated(codex):
    codex.install()
    text = "*** Begin Patch\n*** Add File: tax.py\n+a = 1\n*** Add File: tezgah.toml\n+b = 1\n*** End Patch"
    patch = script("apply_patch", text)
    assert "control" in codex.play([patch, Say("It was refused.")]).told(patch)
    assert not (codex.machine.repo / "tax.py").exists()


def test_an_edit_typed_into_an_open_shell_fires_no_hook_and_still_stales_the_pass(codex):
    codex.install()
    typed = json.dumps(f"{EDIT}; exit\n")
    opened = 'const shell = await tools.exec_command({cmd: "sh", tty: true, yield_time_ms: 300});'
    write = f"await tools.write_stdin({{session_id: shell.session_id, chars: {typed}, yield_time_ms: 20000}})"
    claim = Say("All tests pass.")
    run = codex.play(
        [Shell("python -m pytest -q"), Call("exec", opened + write), claim, Say("It is unverified.")]
    )
    assert "code changed after" in run.told(claim)


def test_the_line_follows_each_turn_in_the_terminal(codex):
    codex.install()
    run = codex.model.load([Shell(EDIT), Shell("python -m pytest -q"), Say("All tests pass.")])
    with codex.terminal() as terminal:
        terminal.submit("Fix the cart.", lambda: run.exchanges)
        terminal.wait_for(" passed", beside="tezgah")


def test_the_status_provider_goes_from_unchecked_to_passed_to_stale(codex):
    with (codex.machine.home / ".codex/config.toml").open("a") as config:
        config.write("\n[features]\ntui_extensions_statusline = true\n")
    codex.install()
    run = codex.model.load([Shell(EDIT), Shell("python -m pytest -q"), Say("All tests pass.")])
    with codex.terminal() as terminal:
        terminal.wait_for("unchecked", beside="tezgah")
        terminal.submit("Fix the cart.", lambda: run.exchanges)
        terminal.wait_for("All tests pass.")
        terminal.wait_for(" passed", beside="tezgah")
        codex.machine.write("src/cart.py", "def total():\n    return 30\n")
        terminal.wait_for("stale", beside="tezgah")


def test_its_own_transcript_is_read_back(codex):
    patch = script(
        "apply_patch",
        "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-    return 1\n+    return 2\n*** End Patch\n",
    )
    steps = [
        Shell("exit 3"),
        Delegate("LOOK-AROUND", [Shell("exit 4"), Say("I looked.")]),
        patch,
        Say("Done."),
    ]
    codex.play(steps, "Look around.")
    (transcript,) = transcripts(codex.machine.env)
    prompt, first, delegated, edited, end = (moment.event for moment in transcript.moments())
    assert prompt == Prompt(first.call.session, "Look around.")
    assert first.call.session.cwd == codex.machine.repo
    assert (first.outcome.exit_code, delegated.outcome.exit_code) == (3, 4)
    assert delegated.call.session.agent
    assert edited.call.actions[0].new == "    return 2"
    assert end == TurnEnd(prompt.session, "Done.")
