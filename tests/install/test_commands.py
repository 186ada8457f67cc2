"""`install`, `uninstall`, `roots` and `hosts list|show`, as a user types them."""

import json
import shutil

import pytest
from click.testing import CliRunner

from tests.install.homes import HOSTS
from tezgah_core.cli.commands import install
from tezgah_core.runtime.launcher import launcher_files
from tezgah_core.runtime.plugins import installed


def config(home):
    return json.loads((home / ".config/tezgah/config.json").read_text())


@pytest.mark.parametrize("options", [(), ("--dry-run", "--yes")])
def test_a_pipe_and_a_dry_run_show_a_diff_and_write_nothing(home, options):
    home.furnish()
    before = home.snapshot(everything=True)
    done = home.machine.tezgah("install", "--roots", "~/work", *options)
    assert done.returncode == 0
    assert '-    "statusLine": { "type": "command", "command": "echo mine"' in done.stdout
    assert "Nothing was written" in done.stdout
    assert home.snapshot(everything=True) == before


def test_a_plan_shows_no_key_of_the_users(home):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    home.write(".claude/settings.json", json.dumps({"env": {"GITHUB_TOKEN": key}}))
    shown = home.machine.tezgah("install", "--hosts", "claude").stdout
    assert "GITHUB_TOKEN" in shown
    assert key not in shown


def test_a_mistyped_host_gets_the_list_and_nothing_is_written(home):
    before = home.snapshot(everything=True)
    done = home.machine.tezgah("install", "--hosts", "omp,claud", "--yes")
    assert done.returncode == 1
    assert "Did you mean claude?" in done.stderr
    assert "tezgah-hosts-claud" in done.stderr
    assert home.snapshot(everything=True) == before


def test_only_detected_hosts_are_wired_by_default(home):
    home.machine.env["PATH"] = str(home / "nothing")
    assert "--hosts" in home.machine.tezgah("install", "--yes").stderr
    (home / ".cursor").mkdir()
    assert "Wired: cursor." in home.machine.tezgah("install", "--yes").stdout
    listed = {one["name"]: one for one in json.loads(home.machine.tezgah("hosts", "list", "--json").stdout)}
    assert tuple(listed) == HOSTS
    assert [name for name, one in listed.items() if one["wired"] and one["detected"]] == ["cursor"]
    assert "unverified" in home.machine.tezgah("hosts", "list").stdout.split("\ncursor")[1].splitlines()[0]
    assert str(home / ".cursor/hooks.json") in home.machine.tezgah("hosts", "show", "cursor").stdout


def test_the_users_own_line_runs_outside_the_roots(home):
    home.furnish()
    done = home.machine.tezgah("install", "--hosts", "claude", "--yes", cwd=home.path)
    assert "unguarded here" in done.stdout
    command = json.loads((home / ".claude/settings.json").read_text())["statusLine"]["command"]
    for folder, start in ((home.path, "mine"), (home.machine.repo, "tezgah")):
        payload = json.dumps({"session_id": "s", "cwd": str(folder)})
        assert home.machine.run("sh", "-c", command, stdin=payload, env={"NO_COLOR": "1"}).stdout.startswith(
            start
        )


def test_a_declined_status_line_stays_declined(home):
    home.furnish()
    for options in (("--no-status-line",), ()):
        home.machine.tezgah("install", "--hosts", "claude", "--yes", *options)
        assert (
            json.loads((home / ".claude/settings.json").read_text())["statusLine"]["command"] == "echo mine"
        )


def test_uninstall_keeps_the_users_data_unless_purged(home):
    before = home.snapshot()
    home.machine.tezgah("install", "--hosts", "claude", "--roots", "*", "--yes")
    assert "Add --yes" in home.machine.tezgah("uninstall", "--purge").stdout
    assert home.snapshot() != before
    assert home.machine.tezgah("uninstall", "--yes").returncode == 0
    assert (home.snapshot(), config(home)["roots"]) == (before, ["*"])
    assert home.machine.tezgah("uninstall", "--yes", "--purge").returncode == 0
    assert not [name for name in home.snapshot(everything=True) if "tezgah" in name]


def test_wiring_shared_with_a_container_that_lacks_tezgah_blocks_nothing(home):
    home.install("claude")
    shutil.rmtree(home.machine.places.state)
    hooks = json.loads((home / ".claude/skills/tezgah/hooks/hooks.json").read_text())["hooks"]
    done = home.machine.run("sh", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"], stdin="{}")
    assert (done.returncode, done.stdout) == (127, "")


def test_the_windows_launcher_needs_no_sh(home):
    files = launcher_files(home.machine.places, {}, [], "win32")
    assert [(path.suffix, content.splitlines()[0]) for path, content in files.items()] == [
        (".cmd", b"@echo off")
    ]


def wizard(monkeypatch, *answers):
    monkeypatch.setattr(install, "on_terminal", lambda: True)
    return CliRunner().invoke(install.command, input="\n".join(answers) + "\n")


def test_the_wizard_writes_its_answers(home, monkeypatch):
    home.furnish()
    done = wizard(
        monkeypatch, "claud", "claude, codex", "*", "guard", "tr", "y", "y", "model", "playwright", "n", "y"
    )
    assert done.exit_code == 0, done.output
    assert "There is no 'claud'" in done.output
    assert config(home) == {
        "version": 1,
        "roots": ["*"],
        "profile": "guard",
        "reply_language": "tr",
        "status": {"hide": ["model"]},
        "mcp": {"playwright": True},
        "previous_status": {"claude": "echo mine"},
    }
    assert not list(home.path.rglob("SKILL.md"))
    assert "@playwright/mcp" in (home / ".codex/config.toml").read_text()
    assert "trusted_hash" not in (home / ".codex/config.toml").read_text()


def test_the_wizard_writes_nothing_after_a_no(home, monkeypatch):
    before = home.snapshot(everything=True)
    done = wizard(monkeypatch, "omp", "", "guard", "", "n", "", "n")
    assert "Go ahead?" in done.output
    assert home.snapshot(everything=True) == before


def test_roots_are_added_once_and_removed_by_any_spelling(home):
    work = home.write("iş, 2/file", "").parent
    home.machine.tezgah("roots", "add", ".", cwd=work)
    home.machine.tezgah("roots", "add", "~/iş, 2", "*")
    assert json.loads(home.machine.tezgah("roots", "list", "--json").stdout) == ["~/Projects", str(work), "*"]
    assert home.machine.scope(work).governed
    home.machine.tezgah("roots", "remove", "~/iş, 2", "*", home / "Projects")
    assert not home.machine.scope().governed
    assert "is not a root" in home.machine.tezgah("roots", "remove", ".").stderr
    assert "is a file" in home.machine.tezgah("roots", "add", work / "file").stderr


def test_a_broken_config_is_named_and_kept(home):
    path = home.write(".config/tezgah/config.json", '{"roots": [')
    done = home.machine.tezgah("install", "--hosts", "omp", "--roots", "~/work", "--yes")
    assert (done.returncode, path.read_text()) == (1, '{"roots": [')
    assert str(path) in done.stderr
    assert not installed().host("omp").info.folder(home.machine.env).exists()


def test_each_config_folder_keeps_its_own_status_command(home):
    profiles = {"first": {}, "second": {"CLAUDE_CONFIG_DIR": str(home / "alt")}}
    for (name, env), folder in zip(profiles.items(), (".claude", "alt"), strict=True):
        line = {"statusLine": {"type": "command", "command": f"echo {name}"}}
        home.write(f"{folder}/settings.json", json.dumps(line))
        home.machine.tezgah("install", "--hosts", "claude", "--yes", env=env)
    outside = {"session_id": "s", "cwd": str(home.path)}
    for name, env in profiles.items():
        assert home.machine.hook("claude", "render", outside, env=env).strip() == name


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_an_empty_list_of_hosts_does_not_mean_all(home, verb):
    assert home.machine.tezgah(verb, "--hosts", "", "--yes").returncode == 2
