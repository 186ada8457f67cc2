import sys
import textwrap

import pytest
from importlib_metadata import EntryPoint, EntryPoints

from tezgah_core.runtime.dispatch import Request, dispatch
from tezgah_core.runtime.plugins import EXTENSIONS, HOSTS, PluginError, Plugins, UnknownHostError
from tezgah_core.sdk.native import Spec

PRELUDE = """
from pathlib import Path
from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.host import HostInfo, Verb
from tezgah_core.sdk.native import Reply, Spec
TEZGAH_SDK = 1
"""
DESCRIBE = """
@hookimpl
def describe():
    verbs = {Spec.GATE: Verb("deny", silent="{}", fault='{"user": "@MESSAGE@"}')}
    return HostInfo(__name__, __name__, __name__, lambda env: Path(), verbs)
"""


@pytest.fixture
def plugins_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    made = []

    def make(group, **sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(PRELUDE + textwrap.dedent(source))
        made.extend(sources)
        return Plugins(EntryPoints(EntryPoint(name, name, group) for name in sources))

    yield make
    for name in made:
        sys.modules.pop(name, None)


def answering(body):
    return f"{DESCRIBE}\n@hookimpl\ndef gate(payload, harness):\n    {body}\n"


def ask(plugins, host, machine):
    return dispatch(plugins, Request(host, Spec.GATE, b"{}", machine.repo, machine.env, "id"))


def test_only_the_named_host_answers(plugins_of, machine):
    plugins = plugins_of(HOSTS, first=answering("return None"), second=answering("return Reply('second')"))
    assert [host.name for host in plugins.hosts()] == ["first", "second"]
    assert ask(plugins, "first", machine) == "{}"
    assert ask(plugins, "second", machine) == "second"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("raise SystemExit(2)", "SystemExit"),
        (DESCRIBE + "TEZGAH_SDK = 99", "TEZGAH_SDK = 99, and this core has SDK 1"),
        ("", "`describe` must return a HostInfo"),
        ("@hookimpl\ndef describe(): raise KeyError('x')", "`describe` failed: KeyError"),
        (DESCRIBE + "@hookimpl\ndef gaet(): pass", "gaet"),
    ],
)
def test_a_host_that_cannot_load_is_reported_and_the_rest_run(plugins_of, source, cause):
    plugins = plugins_of(HOSTS, broken=source, sound=DESCRIBE)
    assert [host.name for host in plugins.hosts()] == ["sound"]
    assert cause in plugins.problems["broken"]
    with pytest.raises(PluginError):
        plugins.host("broken")


def test_a_host_that_raises_lets_the_call_proceed_and_tells_the_user(plugins_of, machine):
    plugins = plugins_of(HOSTS, raising=answering("raise ValueError('a \"quoted\"\\ncause')"))
    expected = '{"user": "tezgah: the gate hook was skipped: ValueError: a \\"quoted\\" cause"}'
    assert ask(plugins, "raising", machine) == expected


def test_one_plugin_that_raises_does_not_hide_the_results_of_the_others(plugins_of):
    plugins = plugins_of(
        EXTENSIONS,
        a_raising="@hookimpl\ndef checks(): raise OSError('no')",
        b_unimportable="import no_such_module",
        c_sound="@hookimpl\ndef checks(): return ['table']",
    )
    assert plugins.collect("checks") == ["table"]
    assert sorted(plugins.problems) == ["a_raising.checks", "b_unimportable"]


def test_a_mistyped_host_gets_the_installed_ones_and_the_package(plugins_of):
    with pytest.raises(
        UnknownHostError, match=r"Did you mean sound\? Installed hosts: sound\..*tezgah-hosts-"
    ):
        plugins_of(HOSTS, sound=DESCRIBE).host("soumd")
