"""The kit passes the six hosts, the scaffold and the tutorial's host, and fails each bad plugin."""

import importlib
import json
import sys

import pytest
from importlib_metadata import EntryPoint, EntryPoints, entry_points

from tests.install.homes import HOSTS
from tests.support.machine import PROJECT
from tezgah_core.runtime.plugins import Plugins
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.testing.conformance import CHECKS
from tezgah_core.testing.scaffold import write_package

GEMINI = PROJECT / "docs/examples/tezgah_hosts_gemini"
PASS = "return reply(context=verdict.reason, notice=verdict.notice)"
ITEM = 'JsonItemWire(settings, ("hooks", event), {"command": site.commands[spec]}, site.marker)'
APPENDS = (
    "__import__('tezgah_core.sdk.wires', fromlist=['']).EditWire(settings.with_name(event), "
    "lambda _, line=site.commands[spec].encode(): line, lambda data: data)"
)
BAD = {
    "approves on pass": (PASS, 'return reply(decision="allow")', "never_approves"),
    "approves a note": (PASS, 'return reply(permission="approve" * bool(verdict.reason))', "never_approves"),
    "takes unknown for success": ("(event.exit_code,", "(event.exit_code or 0,", "admits_the_unknown"),
    "takes failure for success": ("(event.exit_code,", "(0,", "reports_outcomes"),
    "always blocks": ("if verdict.blocks:", "if True:", "obeys_stop"),
    "loops after a block": ("if verdict.blocks:", "if verdict.blocks or event.continued:", "blocks_once"),
    "never blocks": ("if verdict.blocks:", "if False:", "obeys_stop"),
    "never refuses": ("if verdict.passes:", "if True:", "refuses"),
    "drops the contract": ("context=told.text, ", "", "delivers_the_contract"),
    "cannot revert": (ITEM, APPENDS, "can_take_edits_back"),
    "marks no item": ("site.marker)", '"absent")', "can_take_edits_back"),
    "writes by itself": (
        "    return wires",
        "    (settings.parents[1] / 'x').touch()\n    return wires",
        "only_describes",
    ),
    "wires no stop hook": ('    "turn_end": Spec.STOP,\n', "", "installs_and_uninstalls"),
}


@pytest.fixture
def loading(monkeypatch):
    def load(name, module, source):
        monkeypatch.syspath_prepend(source)
        importlib.invalidate_caches()
        point = EntryPoint(name, module, "tezgah.hosts")
        return Plugins(EntryPoints([point, *entry_points(group="tezgah.plugins")]))

    yield load
    for name in [
        name for name in sys.modules if name.startswith(("tezgah_hosts_acme", "tezgah_hosts_gemini"))
    ]:
        del sys.modules[name]


@pytest.mark.parametrize("host", HOSTS)
def test_each_host_conforms(host):
    for check in CHECKS:
        check.run(host)


def test_the_tutorials_host_conforms_and_is_short(loading):
    plugins = loading("gemini", "tezgah_hosts_gemini", GEMINI / "src")
    for check in CHECKS:
        check.run("gemini", plugins)
    files = (GEMINI / "pyproject.toml", *GEMINI.glob("src/*.py"))
    assert sum(len(file.read_text().splitlines()) for file in files) < 200


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_plugin_is_caught(tmp_path, loading, fault):
    good, bad, name = BAD[fault]
    source = write_package("acme", tmp_path) / "src"
    plugin = source / "tezgah_hosts_acme/plugin.py"
    assert good in plugin.read_text()
    plugin.write_text(plugin.read_text().replace(good, bad))
    (check,) = (check for check in CHECKS if str(check) == name)
    with pytest.raises(AssertionError):
        check.run("acme", loading("acme", "tezgah_hosts_acme.plugin", source))


def test_a_new_host_is_listed_conforms_and_passes_its_own_tests(machine, own_python):
    assert own_python("hosts", "new", "my-ide").returncode == 0
    folder = machine.repo / "tezgah_hosts_my_ide"
    own_python.link("my-ide", "tezgah_hosts_my_ide.plugin", folder / "src")
    assert "my-ide" in [one["name"] for one in json.loads(own_python("hosts", "list", "--json").stdout)]
    assert "my-ide conforms" in own_python("hosts", "check", "my-ide").stdout
    done = machine.run(own_python.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", cwd=folder)
    assert f"{len(CHECKS) + 2} passed" in done.stdout

    plugin = folder / "src/tezgah_hosts_my_ide/plugin.py"
    plugin.write_text(plugin.read_text().replace(*BAD["approves on pass"][:2]))
    done = own_python("hosts", "check", "my-ide")
    assert done.returncode == 1
    assert "FAIL  never approves" in done.stdout


@pytest.mark.parametrize("name", ["", "Acme", "../up", "9lives", "a b", "taken"])
def test_a_bad_name_or_a_taken_folder_writes_nothing(tmp_path, name):
    (tmp_path / "tezgah_hosts_taken").mkdir()
    with pytest.raises(TezgahError):
        write_package(name, tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == ["tezgah_hosts_taken"]
