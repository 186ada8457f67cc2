"""No test sees the real home or environment, and none leaves a worker running."""

import os
import shutil
import tempfile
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


def _replace_environment(patch, env):
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            patch.delenv(name)
    for name, value in env.items():
        patch.setenv(name, value)
