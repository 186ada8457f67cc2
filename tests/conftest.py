"""No test sees the real home or environment, and none leaves a worker running."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.machine import Machine, scratch_environment

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _sealed_session(tmp_path_factory):
    """Covers fixtures that are wider than one test."""
    with pytest.MonkeyPatch.context() as patch:
        _replace_environment(patch, scratch_environment(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def machine(monkeypatch):
    """A scratch home with the repository `~/Projects/shop`. This process takes on its environment and cwd."""
    # Not tmp_path: that is too long for a socket, and would spell the test's name into every path.
    base = Path(tempfile.mkdtemp(prefix="tz")).resolve()
    made = Machine(base / "home")
    _replace_environment(monkeypatch, made.env)
    monkeypatch.chdir(made.repo)
    yield made
    made.stop_worker()
    shutil.rmtree(base, ignore_errors=True)


@pytest.fixture
def own_python(machine):
    """A second environment, which sees this one's packages. What a test installs there touches no other."""
    folder = machine.home.with_name("venv")
    venv.create(folder, symlinks=os.name != "nt")
    packages = folder / os.path.relpath(sysconfig.get_path("purelib"), sys.prefix)
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})\n")

    def tezgah(*arguments, **options) -> subprocess.CompletedProcess:
        return machine.run(folder / "bin/python", "-m", "tezgah_core.cli", *arguments, **options)

    def link(name, entry_point, source, group="hosts"):
        """As an editable install does."""
        (packages / f"{name}.pth").write_text(f"{source}\n")
        metadata = packages / f"tezgah_hosts_{name}-0.1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: tezgah-hosts-{name}\nVersion: 0.1.0\n")
        (metadata / "entry_points.txt").write_text(f"[tezgah.{group}]\n{name} = {entry_point}\n")

    machine.env.update(TEZGAH_WORKER="0", PIP_NO_INDEX="1")
    tezgah.link, tezgah.python, tezgah.packages = link, folder / "bin/python", packages
    return tezgah


def _replace_environment(patch, env):
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            patch.delenv(name)
    for name, value in env.items():
        patch.setenv(name, value)
