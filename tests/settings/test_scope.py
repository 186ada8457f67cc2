import json

import pytest

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.config import load_config, update_config
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.roots import RootSettings


def configure(machine, text):
    return machine.write(machine.places.config / "config.json", text)


@pytest.mark.parametrize("root", ["~/work", "$HOME/work", "work", "~/work/", "~/link", "*"])
def test_a_root_may_be_spelled_in_any_usual_way(machine, root):
    repository = machine.make_repository(machine.home / "work/app")
    (machine.home / "link").symlink_to("work")
    configure(machine, json.dumps({"roots": [root]}))
    assert machine.scope(repository / "src").governed
    assert not machine.scope(machine.home / "workshop").governed


def test_the_variable_overrides_the_config(machine):
    configure(machine, '{"roots": ["~/Projects"]}')
    machine.env["TEZGAH_ROOTS"] = str(machine.home / "other")
    assert not machine.scope().governed


def test_a_linked_worktree_follows_its_main_checkout(machine):
    machine.git("worktree", "add", "-q", machine.home / "outside")
    scope = machine.scope(machine.home / "outside/src")
    assert (scope.governed, scope.root, scope.worktree.main) == (True, machine.home / "outside", machine.repo)


def test_marks_count_from_the_directory_up_to_the_top(machine):
    for name in (".no-graph", "src/.no-adhd", "tests/.no-ponytail", "../.no-lessons"):
        machine.write(name, "")
    assert machine.scope(machine.repo / "src").switches == {".no-graph", ".no-adhd"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_config_reads_the_same_however_it_was_saved(machine, encoding):
    configure(machine, '\r\n{\r\n\t"roots": ["~/iş"]\r\n}\r\n'.encode(encoding))
    assert load_config(machine.places).read(RootSettings).roots == ["~/iş"]


def test_a_mistyped_value_is_named_and_runs_on_its_default(machine):
    configure(machine, '{"roots": 5}')
    config = load_config(machine.places)
    assert config.read(RootSettings) == RootSettings()
    assert "at roots" in config.problems[0]


def test_an_update_keeps_other_keys_and_never_replaces_a_broken_file(machine):
    path = configure(machine, '{"mine": null, "old": 1}')
    update_config(machine.places, roots=["a"], old=None)
    assert json.loads(path.read_text()) == {"version": 1, "mine": None, "roots": ["a"]}
    configure(machine, "{broken")
    with pytest.raises(TezgahError, match="line 1"):
        update_config(machine.places, roots=["a"])
    assert path.read_text() == "{broken"


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o640)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o640)
