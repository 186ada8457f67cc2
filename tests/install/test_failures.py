"""Bad files, failed writes and kills."""

import sys

import pytest

from tests.install.homes import HOSTS, SERVERS
from tezgah_core.install import disk, installer, journal
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import TezgahError

KILLED_AT = """
import os, signal, sys
from tezgah_core.cli.main import tezgah
from tezgah_core.install import disk
left, write = int(sys.argv[1]), disk.write
def dying(path, node):
    global left
    if "backups" not in path.parts and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, node)
disk.write = dying
tezgah(sys.argv[2:])
"""
INSTALL = ("install", "--hosts", ",".join(HOSTS), "--yes")


@pytest.mark.parametrize(
    ("host", "name", "content", "cause"),
    [
        ("claude", ".claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', "line 3"),
        ("claude", ".claude/settings.json", "[]", "not an object"),
        ("claude", ".claude/settings.json", '{"a": 1}'.encode("utf-16"), "line 1"),
        ("codex", ".codex/hooks.json", '{"hooks": {"Stop": {}}}', "not a list"),
        ("codex", ".codex/config.toml", "a = 1\nb = \n", "line 2"),
        ("cursor", ".cursor/cli-config.json", '{"a": ', "line 1"),
        ("dsh", ".dsh/cordis.patch.yml", "- a: 1\n b: [\n", "line 2"),
        ("opencode", ".config/opencode/tui.json", "{,}", "line 1"),
        ("omp", ".omp/agent/extensions/tezgah.ts", "// someone else's", "never overwritten"),
        ("omp", ".omp/agent/extensions", "a file", "not a folder"),
    ],
)
def test_a_bad_file_is_named_and_its_host_is_untouched(home, host, name, content, cause):
    home.write(name, content)
    before = home.snapshot()
    failures = home.install(host).failures
    assert str(home / name) in failures[host]
    assert cause in failures[host]
    assert home.snapshot() == before


@pytest.mark.parametrize("name", [".claude/settings.json", ".claude"])
def test_a_read_only_file_stops_its_host_and_no_other(home, name):
    home.write(".claude/settings.json", "{}")
    (home / name).chmod(0o555)
    done = home.machine.tezgah("install", "--hosts", "claude,cursor", "--yes")
    assert done.returncode == 1
    assert f"{home / name} is read-only" in done.stderr
    assert [path.name for path in (home / ".claude").iterdir()] == ["settings.json"]
    # Cursor would have borrowed Claude Code's skills.
    assert list((home / ".cursor/skills").iterdir())


def test_an_uninstall_keeps_a_host_whose_file_broke_since(home):
    home.install("codex", "omp")
    good = (home / ".codex/hooks.json").read_bytes()
    home.write(".codex/hooks.json", good[:-9])
    result = home.uninstall()
    assert list(result.failures) == ["codex"]
    assert result.record.hosts == ("codex",)
    home.write(".codex/hooks.json", good)
    assert not home.uninstall().failures
    assert not (home / ".codex").exists()


@pytest.mark.parametrize("failing", ["record.json", "settings.json", "tui.json"])
def test_a_failed_write_undoes_all(home, monkeypatch, failing):
    home.furnish()
    before, write = home.snapshot(), disk.write

    def full_disk(path, node):
        if path.name == failing and "backups" not in path.parts:
            raise OSError(28, "No space left on device")
        write(path, node)

    monkeypatch.setattr(disk, "write", full_disk)
    with pytest.raises(TezgahError, match="No space left"):
        home.install(config=SERVERS)
    assert home.snapshot() == before
    assert not (home / ".config/tezgah/config.json").exists()


def test_a_file_that_changes_after_planning_is_not_overwritten(home):
    plan = installer.plan_install(home.machine.scope(), installed(), installer.Order(("claude",)))
    home.write(".claude/settings.json", '{"new": true}')
    before = home.snapshot()
    with pytest.raises(TezgahError, match="changed just now"), journal.exclusively(home.machine.places):
        journal.commit(home.machine.places, plan.journal)
    assert home.snapshot() == before


@pytest.mark.parametrize("writes", [0, 70, 120])
@pytest.mark.parametrize("killed", [INSTALL, ("uninstall", "--yes")], ids=["install", "uninstall"])
def test_the_next_run_settles_a_kill(home, killed, writes):
    home.furnish()
    before = home.snapshot()
    home.install()
    whole = home.snapshot()
    if killed == INSTALL:
        home.uninstall()
    assert home.machine.run(sys.executable, "-c", KILLED_AT, writes, *killed).returncode == -9
    if writes % 20:
        assert "interrupted" in home.install().notes[0]
        assert home.snapshot() == whole
    home.uninstall()
    assert home.snapshot() == before


def test_an_edit_between_a_kill_and_the_next_run_is_kept(home):
    home.furnish()
    home.machine.run(sys.executable, "-c", KILLED_AT, 3, *INSTALL)
    home.write(".claude/settings.json", '{"mine": 1}')
    home.install()
    assert b"tezgah-hook" in (home / ".claude/settings.json").read_bytes()
    home.uninstall()
    assert (home / ".claude/settings.json").read_bytes() == b'{"mine": 1}'
