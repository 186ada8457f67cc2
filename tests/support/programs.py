"""Finds the real programs that `tests/real/setup` installs."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.machine import OUTER_ENVIRONMENT, PROJECT

TOOLS = Path(OUTER_ENVIRONMENT.get("TEZGAH_TEST_TOOLS") or PROJECT / ".tools")
TOOL_PATH = os.pathsep.join(str(path) for path in (*sorted(TOOLS.glob("*/node_modules/.bin")), TOOLS / "bin"))
"""Put this before a machine's PATH to run what `need` found."""


def need(program, *, system=False):
    """Its path. With `system`, one on the user's PATH will do; a host never comes from there."""
    search = f"{TOOL_PATH}{os.pathsep}{OUTER_ENVIRONMENT.get('PATH', '')}" if system else TOOL_PATH
    if found := shutil.which(program, path=search):
        return Path(found)
    return _missing(program)


def need_package(name):
    """The folder of an npm package that is no program."""
    return next(TOOLS.glob(f"styles/node_modules/{name}"), None) or _missing(name)


def _missing(program):
    reason = f"{program} is not installed. Run tests/real/setup to get it."
    if OUTER_ENVIRONMENT.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
