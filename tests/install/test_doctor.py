"""For each way of breaking a hook, the doctor is red."""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.install.homes import HOSTS
from tests.support.agent import Agent
from tezgah_core.doctor import examination
from tezgah_core.doctor.findings import Diagnosis, Level
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.install.drift import drifts
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk import documents

CLAUDE_HOOKS = ".claude/skills/tezgah/hooks/hooks.json"
OMP, DSH = ".omp/agent/extensions/tezgah.ts", ".dsh/cordis.patch.yml"
OPENCODE, LAUNCHER = ".config/opencode/plugins/tezgah.js", ".local/state/tezgah/bin/tezgah-hook"


def put(name, key, value):
    return edit(name, lambda data: documents.put(data, key, value))


def edit(name, change):
    return lambda home: home.write(
        name, change((home / name).read_bytes() if (home / name).exists() else b"")
    )


def remove(name):
    return lambda home: shutil.rmtree(home / name) if (home / name).is_dir() else (home / name).unlink()


def setenv(name, value):
    return lambda home: home.machine.env.update({name: value})


def group_in_front(data):
    groups = documents.get(data, ("hooks", "PreToolUse"))
    return documents.put(
        data, ("hooks", "PreToolUse"), [{"hooks": [{"type": "command", "command": "x"}]}, *groups]
    )


def omp_link_in_hooks(home):
    (home / ".omp/agent/hooks/pre").mkdir(parents=True)
    (home / ".omp/agent/hooks/pre/tezgah.ts").symlink_to((home / OMP).rename(home / "tezgah.ts"))


# The last field says whether `--fix` mends it.
BREAKS = {
    "claude: disableAllHooks": (put(".claude/settings.json", ("disableAllHooks",), True), False),
    "claude: disabled by the project": (
        put("Projects/shop/.claude/settings.json", ("disableAllHooks",), True),
        False,
    ),
    "claude: plugin off": (
        put(".claude/settings.json", ("enabledPlugins", "tezgah@skills-dir"), False),
        False,
    ),
    "claude: bare mode": (setenv("CLAUDE_CODE_SIMPLE", "1"), False),
    "claude: another folder": (setenv("CLAUDE_CONFIG_DIR", "other"), False),
    "claude: plugin deleted": (remove(".claude/skills/tezgah"), True),
    "claude: manifest deleted": (remove(".claude/skills/tezgah/.claude-plugin"), True),
    "claude: async gate": (put(CLAUDE_HOOKS, ("hooks", "PreToolUse", 0, "hooks", 0, "async"), True), True),
    "claude: settings do not parse": (edit(".claude/settings.json", lambda data: data[:-3]), False),
    "codex: not trusted": (remove(".codex/config.toml"), True),
    "codex: timeout changed": (
        put(".codex/hooks.json", ("hooks", "Stop", 0, "hooks", 0, "timeout"), 5),
        True,
    ),
    "codex: group inserted before": (edit(".codex/hooks.json", group_in_front), True),
    "codex: matcher added": (
        put(".codex/hooks.json", ("hooks", "PreToolUse", 0, "matcher"), "exec_command"),
        True,
    ),
    "codex: http hook": (
        put(".codex/hooks.json", ("hooks", "PreCompact"), [{"hooks": [{"type": "http"}]}]),
        False,
    ),
    "codex: feature off": (
        edit(".codex/config.toml", lambda data: data + b"\n[features]\nhooks = false\n"),
        False,
    ),
    "codex: another folder": (setenv("CODEX_HOME", "other"), False),
    "cursor: unknown event": (put(".cursor/hooks.json", ("hooks", "beforeLunch"), []), False),
    "cursor: url": (
        put(".cursor/hooks.json", ("hooks", "afterFileEdit"), [{"command": "curl a://b"}]),
        False,
    ),
    "cursor: wiped by another tool": (
        edit(".cursor/hooks.json", lambda _: b'{"version":1,"hooks":{}}'),
        True,
    ),
    "omp: syntax error": (edit(OMP, lambda data: data + b"}{"), True),
    "omp: link in hooks/pre": (omp_link_in_hooks, True),
    "omp: disabled": (
        edit(".omp/agent/config.yml", lambda _: "disabledExtensions: [extension-module:tezgah]"),
        False,
    ),
    "omp: another profile": (setenv("OMP_PROFILE", "work"), False),
    "omp: renamed folder": (setenv("PI_CONFIG_DIR", ".pi"), False),
    "opencode: syntax error": (edit(OPENCODE, lambda data: data[:-20]), True),
    "opencode: plugin deleted": (remove(OPENCODE), True),
    "opencode: pure": (setenv("OPENCODE_PURE", "1"), False),
    "dsh: plugin deleted": (remove(".dsh/tezgah.mjs"), True),
    "dsh: syntax error": (edit(".dsh/tezgah.mjs", lambda data: b"(" + data), True),
    "dsh: only comments": (edit(DSH, lambda _: b"# nothing\n"), True),
    "dsh: entry disabled": (edit(DSH, lambda data: data + b"- id: tezgah\n  disabled: true\n"), False),
    "dsh: another folder": (setenv("DSH_HOME", "other"), False),
}


def faults(home):
    return [one for one in examination.examine(home.machine.scope(), installed()) if one.level is Level.FAULT]


def doctor(home, *options):
    done = home.machine.tezgah("doctor", "--json", *options)
    assert done.returncode == (0 if json.loads(done.stdout)["ok"] else 1)
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_hook_is_a_fault_with_a_fix(home, monkeypatch, name):
    # The probe has tests of its own below, and takes most of the time.
    monkeypatch.setattr(examination, "probe", lambda scope, host: Diagnosis(Level.OK, host.name, "probe", ""))
    host, (damage, mendable) = name.partition(":")[0], BREAKS[name]
    home.install(host, config={"profile": "guard"})
    assert not faults(home)
    damage(home)
    found = faults(home)
    assert {fault.host for fault in found} == {host}
    assert all(fault.fix for fault in found)
    home.rewire()
    assert bool(faults(home)) != mendable


def test_all_six_answer_the_probe_and_it_leaves_no_trace(home):
    home.install()
    report = doctor(home)
    assert report["ok"]
    levels = {(one["host"], one["check"]): one["level"] for one in report["findings"]}
    assert [levels[host, "probe"] for host in HOSTS] == ["ok"] * 6
    assert [levels[host, "last-call"] for host in HOSTS] == ["warning"] * 6
    assert Ledger.existing(home.machine.places) is None
    assert "not running" in home.machine.tezgah("worker", "status").stdout


@pytest.mark.parametrize(
    "damage",
    [
        remove(LAUNCHER),
        lambda home: (home / LAUNCHER).chmod(0o644),
        edit(LAUNCHER, lambda data: re.sub(rb"python=\S+", b"python=/moved/python", data)),
        edit(LAUNCHER, lambda _: b"#!/bin/sh\nexit 0\n"),
    ],
    ids=["deleted", "not executable", "install moved", "silent"],
)
def test_the_probe_sees_a_dead_launcher_and_fix_mends_it(home, damage):
    home.install("claude")
    damage(home)
    assert "probe" in {one["check"] for one in doctor(home)["findings"] if one["level"] == "fault"}
    assert doctor(home, "--fix")["ok"]


def test_nothing_wired_is_a_fault_and_outside_the_roots_is_said(home):
    done = home.machine.tezgah("doctor", cwd=home.path)
    assert done.returncode == 1
    assert "tezgah install" in done.stdout
    assert "unguarded here" in done.stdout
    assert f"tezgah roots add {home.path}" in done.stdout


def test_it_says_when_a_host_last_called(home):
    home.install("claude")
    home.machine.hook("claude", "arm", {"hook_event_name": "SessionStart", "session_id": "s"})
    (last,) = (one for one in doctor(home)["findings"] if one["check"] == "last-call")
    assert last["message"] == "it last called tezgah just now."


@pytest.mark.parametrize(
    "name",
    [
        "claude: plugin deleted",
        "codex: timeout changed",
        "cursor: wiped by another tool",
        "dsh: only comments",
    ],
)
def test_drift_reaches_the_user_at_session_start_and_in_the_line(home, name):
    home.install(config={"profile": "guard"})
    assert "drift" not in Agent(home.machine, "s1").start().notice + Agent(home.machine, "s1").render().plain
    BREAKS[name][0](home)
    agent = Agent(home.machine, "s2")
    assert f"({name.partition(':')[0]})" in agent.start().notice
    assert agent.render().segments[1].text == "drift✗"
    home.rewire()
    assert "drift✗" not in agent.render().plain


def test_the_users_own_edits_are_no_drift(home):
    home.furnish()
    home.install()
    edit(".codex/hooks.json", lambda data: json.dumps(json.loads(data)))(home)
    edit(DSH, lambda data: b"# note\n" + data)(home)
    put(".claude/settings.json", ("statusLine", "command"), "echo new")(home)
    assert drifts(home.machine.places) == []
    home.rewire()
    home.uninstall()
    assert (
        documents.get((home / ".claude/settings.json").read_bytes(), ("statusLine", "command")) == "echo new"
    )


def test_clean_removes_only_sessions_that_are_old_throughout(home):
    for session in ("old", "long", "new"):
        Agent(home.machine, session).prompt()
    database, then = Ledger.open(home.machine.places).connection, time.time() - 40 * 86_400
    database.execute("UPDATE entries SET time = ? WHERE session != 'new'", (then,))
    database.execute("UPDATE sessions SET seen = ? WHERE id = 'old'", (then,))

    def left():
        return {
            row[0] for row in database.execute("SELECT session FROM entries UNION SELECT id FROM sessions")
        }

    assert doctor(home, "--clean", "--dry-run")["done"][0].startswith("Would remove")
    assert left() == {"old", "long", "new"}
    assert "ledger" in {one["name"] for one in doctor(home, "--clean")["disk"]}
    assert left() == {"long", "new"}


def test_prune_asks_the_host_to_delete_idle_sessions_unless_it_is_running(home):
    path = installed().host("opencode").info.store.path(home.machine.env)
    path.parent.mkdir(parents=True)
    program = home.write("bin/opencode", '#!/bin/sh\necho "$@" >> "$HOME/asked"\n')
    program.chmod(0o755)
    home.machine.env["PATH"] = f"{program.parent}:{home.machine.env['PATH']}"
    with closing(sqlite3.connect(path, isolation_level=None)) as running:
        running.executescript("PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id, time_updated)")
        running.execute(
            "INSERT INTO session VALUES ('idle', NULL, 0), ('used', NULL, ?)", (time.time() * 1000,)
        )
        assert "Close opencode" in home.machine.tezgah("doctor", "--prune-sessions", "7").stderr
    assert doctor(home, "--prune-sessions", "7")["ok"]
    assert (home / "asked").read_text() == "session delete idle\n"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('{"profile": "gaurd"}', "gaurd is not one of 'full', 'guard'"),
        ('{"rots": []}', "Did you mean `roots`?"),
        ('{"status": {"hide": ["modle"]}}', "Did you mean `model`?"),
        ('{"roots": ["~/work"],}', "every folder is guarded"),
    ],
)
def test_a_bad_setting_is_a_fault(home, config, words):
    home.install("claude")
    home.write(".config/tezgah/config.json", config)
    done = home.machine.tezgah("doctor")
    assert (done.returncode, words in done.stdout, "unguarded" in done.stdout) == (1, True, False)
