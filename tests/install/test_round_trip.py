"""Install, reinstall and uninstall lose nothing."""

import json
import os
import shutil
import tempfile
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.install.homes import HAND_EDITED, HOSTS, SERVERS, VARIANTS, Home
from tests.support.machine import Machine
from tezgah_core.install import own_files
from tezgah_core.sdk import documents
from tezgah_core.settings.config import update_config


@pytest.mark.parametrize("variant", VARIANTS)
def test_all_six_come_back_byte_for_byte(home, variant):
    home.furnish(variant)
    before = home.snapshot()
    assert not home.install(config=SERVERS).failures
    once = home.snapshot(everything=True)
    assert all(home.snapshot()[name] != before[name] for name in HAND_EDITED)
    assert not home.install(config=SERVERS).changes
    assert home.snapshot(everything=True) == once
    assert not home.uninstall().failures
    assert home.snapshot() == before


def test_an_empty_home_is_empty_again(home):
    before = home.snapshot()
    home.install(config=SERVERS)
    home.uninstall()
    assert home.snapshot() == before


def with_an_edit(name, content):
    """What a person adds at the top of a file, in that file's own line ending."""
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    bom = content[:3] if content.startswith(b"\xef\xbb\xbf") else b""
    if name.endswith((".toml", ".yml")):
        return bom + b"# added later" + newline + content[len(bom) :]
    return content.replace(b"{", b'{"later": [1,  2],', 1)


@settings(max_examples=25)
@given(
    variants=st.fixed_dictionaries(
        dict.fromkeys(HAND_EDITED, st.sampled_from(sorted(set(VARIANTS) - {"empty"})))
    ),
    linked=st.sets(st.sampled_from(sorted(HAND_EDITED))),
    mode=st.sampled_from([0o600, 0o644, 0o664]),
    steps=st.lists(
        st.one_of(
            st.tuples(st.sampled_from(["install", "uninstall"]), st.sets(st.sampled_from(HOSTS), min_size=1)),
            st.tuples(st.just("edit"), st.sets(st.sampled_from(sorted(HAND_EDITED)), min_size=1)),
            st.tuples(st.just("servers"), st.booleans()),
        ),
        max_size=5,
    ),
)
def test_any_sequence_keeps_every_byte_of_the_users(variants, linked, mode, steps):
    with tempfile.TemporaryDirectory() as base:
        home = Home(Machine(Path(base) / "ev ş 'x'"))
        for name, text in HAND_EDITED.items():
            path = home.write(
                f"dotfiles/{name}" if name in linked else name, VARIANTS[variants[name]](text.encode())
            )
            path.chmod(mode)
            if name in linked:
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).symlink_to(path)
        expected = home.snapshot()
        assert not home.install(config={"profile": "guard", **SERVERS}).failures
        edited = set()
        for step, argument in steps:
            if step == "edit":
                for name in argument - edited:
                    (home / name).write_bytes(with_an_edit(name, (home / name).read_bytes()))
                    key = f"dotfiles/{name}" if name in linked else name
                    expected[key] = (expected[key][0], with_an_edit(name, expected[key][1]))
                edited |= argument
            elif step == "servers":
                update_config(home.machine.places, mcp={"playwright": argument})
                assert not home.rewire().failures
            else:
                assert not getattr(home, step)(*sorted(argument)).failures
        assert not home.uninstall().failures
        assert home.snapshot() == expected


def test_our_entries_are_known_after_the_host_rewrote_the_file(home):
    home.furnish()
    home.install(config=SERVERS)
    names = [name for name in HAND_EDITED if ".json" in name]
    for name in names:
        home.write(
            name, json.dumps({"$schema": "x", **documents.load((home / name).read_bytes())}, sort_keys=True)
        )
    assert not [change for change in home.install(config=SERVERS).changes if change.owner]
    home.uninstall()
    for name in names:
        assert json.loads((home / name).read_bytes()) == {
            "$schema": "x",
            **documents.load(HAND_EDITED[name].encode()),
        }


def test_a_hook_that_the_user_put_into_our_group_stays(home):
    home.install("codex")
    path, theirs = home / ".codex/hooks.json", {"type": "command", "command": "mine.sh"}
    path.write_bytes(documents.append(path.read_bytes(), ("hooks", "Stop", 0, "hooks"), theirs))
    assert not [change for change in home.install("codex").changes if change.owner]
    home.uninstall()
    assert json.loads(path.read_bytes()) == {"hooks": {"Stop": [{"hooks": [theirs]}]}}


def test_a_version_that_later_hooks_depend_on_stays(home):
    home.install("cursor")
    path = home / ".cursor/hooks.json"
    path.write_bytes(documents.append(path.read_bytes(), ("hooks", "stop"), {"command": "mine.sh"}))
    home.uninstall()
    assert json.loads(path.read_bytes()) == {"version": 1, "hooks": {"stop": [{"command": "mine.sh"}]}}


def test_an_outdated_hook_is_replaced_where_it_stands(home):
    home.install("codex")
    path = home / ".codex/hooks.json"
    later = documents.append(path.read_bytes(), ("hooks", "Stop"), {"hooks": [{"command": "mine.sh"}]})
    path.write_bytes(documents.put(later, ("hooks", "Stop", 0, "hooks", 0, "timeout"), 1))
    home.rewire()
    assert path.read_bytes() == later


def test_a_hard_link_stays_one_file(home):
    path = home.write(".claude/settings.json", "{}\n")
    os.link(path, home / "copy.json")
    home.install("claude")
    assert b"statusLine" in (home / "copy.json").read_bytes()


def test_a_lost_record_loses_no_entry_of_the_users(home):
    home.furnish()
    home.install()
    shutil.rmtree(home.machine.places.state)
    home.uninstall()
    files = {name: content for name, (_, content) in home.snapshot().items() if content}
    assert not [name for name, content in files.items() if b"tezgah" in content or "tezgah" in name]
    assert json.loads(files[".claude/settings.json"])["statusLine"]["command"] == "echo mine"
    for name in (".codex/hooks.json", ".codex/config.toml", ".dsh/cordis.patch.yml"):
        assert files[name].decode() == HAND_EDITED[name]


def test_a_reinstall_over_a_damaged_record_adds_nothing_twice(home):
    home.furnish()
    home.install()
    once = home.snapshot()
    (home.machine.places.state / "install/record.json").write_text('{"version": 1, "placem')
    assert not home.install().failures
    assert home.snapshot() == once
    home.uninstall()
    assert (
        documents.load((home / ".claude/settings.json").read_bytes())["statusLine"]["command"] == "echo mine"
    )


def test_a_copied_home_never_touches_the_one_that_it_came_from(home):
    home.install("claude")
    before, copy = home.snapshot(everything=True), home.path.with_name("copy")
    shutil.copytree(home.path, copy)
    assert home.machine.tezgah("uninstall", "--yes", env={"HOME": str(copy)}).returncode == 0
    assert home.snapshot(everything=True) == before
    assert not (copy / ".claude/skills/tezgah/hooks/hooks.json").exists()


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("claude", "CLAUDE_CONFIG_DIR"),
        ("codex", "CODEX_HOME"),
        ("dsh", "DSH_HOME"),
        ("omp", "PI_CODING_AGENT_DIR"),
        ("opencode", "OPENCODE_CONFIG_DIR"),
    ],
)
def test_a_hosts_own_variable_is_honoured_and_remembered(home, host, variable):
    before = home.snapshot()
    home.machine.env[variable] = str(home / "else where")
    home.install(host)
    assert {name.split("/")[0] for name in home.snapshot().keys() - before.keys()} == {"else where"}
    del home.machine.env[variable]
    assert not home.rewire().changes
    home.uninstall()
    assert home.snapshot() == before


def test_no_other_variable_enters_the_record(home):
    home.machine.env["OPENAI_API_KEY"] = "dummy-key-value"
    home.install()
    assert not [
        name for name, (_, data) in home.snapshot(everything=True).items() if b"dummy-key" in (data or b"")
    ]


def test_a_server_that_is_turned_off_leaves_every_host(home):
    home.furnish()
    home.install(config=SERVERS)
    update_config(home.machine.places, mcp={"playwright": False})
    home.rewire()
    assert not [name for name, (_, data) in home.snapshot().items() if b"@playwright/mcp" in (data or b"")]
    assert "docs" in tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]


def test_rewire_does_nothing_before_an_install(home):
    before = home.snapshot(everything=True)
    assert not home.rewire().changes
    assert home.snapshot(everything=True) == before


def test_an_edited_skill_is_backed_up_by_an_install_and_kept_by_an_uninstall(home):
    home.install("claude")
    skill = next((home / ".claude").rglob("SKILL.md"))
    skill.write_text("mine")
    (backups,) = home.install("claude").backups
    assert (backups / skill.relative_to(home.path)).read_text() == "mine"
    skill.write_text("mine again")
    assert str(skill) in home.uninstall().notes[0]
    assert skill.read_text() == "mine again"


def test_the_users_own_subagent_of_our_name_is_left_alone(home):
    theirs = home.write(".codex/agents/tezgah-reviewer.toml", "name = 'mine'\n")
    result = home.install("codex")
    assert not result.failures
    assert str(theirs) in result.notes[0]
    home.uninstall()
    assert theirs.read_text() == "name = 'mine'\n"


@pytest.mark.parametrize("links", [True, False])
def test_a_link_becomes_a_copy_where_links_fail(home, monkeypatch, links):
    from tezgah_core.install.draft import Draft
    from tezgah_core.sdk.wires import LinkWire

    monkeypatch.setattr(own_files, "links_work", lambda: links)
    home.write("source/a/b.txt", "text")
    draft = Draft()
    own_files.OwnFiles(draft, (), (), []).lay([LinkWire(home / "link", home / "source")])
    (change,) = draft.changes
    wanted = (home / "link", str(home / "source"), b"") if links else (home / "link/a/b.txt", None, b"text")
    assert (change.path, change.after.link, change.after.content) == wanted
