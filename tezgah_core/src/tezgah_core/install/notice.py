"""The opt-in check for a newer release. A redraw reads its last answer; `python -m` gets a new one."""

from __future__ import annotations

import json
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import importlib_metadata
from attrs import evolve, frozen

from tezgah_core.sdk.codec import structure, unstructure
from tezgah_core.settings.files import until_changed, write_atomically
from tezgah_core.settings.places import VARIABLES, Places
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off

_DAY = 86_400
_PASSED_ON = (*VARIABLES, "PATH", "SYSTEMROOT", "SSH_AUTH_SOCK", "https_proxy", "HTTPS_PROXY")


@frozen
class UpdateSettings:
    update_check: bool = False


@frozen
class LastCheck:
    """`latest` was newer than `installed`, or is empty."""

    checked: float = 0
    installed: str = ""
    latest: str = ""
    version: int = 1


@cache
def current_version() -> str:
    return importlib_metadata.version("tezgah-core")


def newer_release(scope: Scope) -> str:
    if not scope.config.read(UpdateSettings).update_check or is_off(scope, "update-check"):
        return ""
    last = _read(_path(scope.places)) or LastCheck()
    if not 0 <= time.time() - last.checked < _DAY:
        with suppress(OSError):
            # First, so that the next redraw starts no second check.
            _write(scope.places, evolve(last, checked=time.time()))
            _check_in_background(scope)
    return last.latest if last.installed == current_version() else ""


def _path(places: Places) -> Path:
    return places.cache / "update.json"


@until_changed
def _read(path: Path) -> LastCheck | None:
    try:
        return structure(json.loads(path.read_bytes()), LastCheck)
    except (OSError, ValueError):
        return None


def _write(places: Places, check: LastCheck) -> None:
    write_atomically(_path(places), json.dumps(unstructure(check)).encode())


def _check_in_background(scope: Scope) -> None:
    import subprocess

    child = subprocess.Popen(
        (sys.executable, "-I", "-m", __name__),
        env={name: scope.env[name] for name in _PASSED_ON if name in scope.env}
        | {"GIT_TERMINAL_PROMPT": "0"},
        cwd=scope.cwd.anchor,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=child.wait, daemon=True).start()


if __name__ == "__main__":
    from tezgah_core.install.releases import find_origin, newer_tag

    tag = newer_tag(find_origin(os.environ).tags(os.environ), current_version()) or ""
    _write(Places.of(os.environ), LastCheck(time.time(), current_version(), tag.removeprefix("v")))
