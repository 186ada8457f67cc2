"""The files and commands through which wired hosts reach this installation. The installer writes them."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tezgah_core.runtime.address import worker_address
from tezgah_core.runtime.dispatch import fault_reply
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.settings.places import Places

MARKER = "tezgah-hook"

_CLIENTS = Path(__file__).with_name("clients")
_BROKEN = "its installation has moved or is broken, so nothing is guarded. Run `tezgah install` again."
# A host started from a desktop icon lacks the variables of the shell in which tezgah was installed.
_CARRIED = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


def launcher_path(places: Places, platform: str = sys.platform) -> Path:
    """It never changes, because Codex's trust and the user's own settings name it."""
    return places.state / "bin" / (f"{MARKER}.cmd" if platform == "win32" else MARKER)


def hook_command(places: Places, host: str, spec: Spec, platform: str = sys.platform) -> str:
    path = launcher_path(places, platform)
    quoted = f'"{path.as_posix()}"' if platform == "win32" else shlex.quote(str(path))
    return f"{quoted} {host} {spec}"


def launcher_files(
    places: Places, env: Environment, hosts: Iterable[HostInfo], platform: str = sys.platform
) -> dict[Path, bytes]:
    """The launcher, which must be made executable, and the replies for when it gets no answer."""
    path = launcher_path(places, platform)
    replies = path.with_name("replies")
    files = {path: _batch(replies) if platform == "win32" else _script(places, env, replies)}
    for host in hosts:
        for spec, verb in host.verbs.items():
            files[replies / f"{host.name}.{spec}.silent"] = verb.silent
            files[replies / f"{host.name}.{spec}.broken"] = fault_reply(verb, _BROKEN)
    return {name: text.encode(errors="surrogateescape") for name, text in files.items()}


def javascript_client(places: Places, env: Environment, host: HostInfo, platform: str = sys.platform) -> str:
    broken = {}
    for spec, verb in host.verbs.items():
        with suppress(ValueError):
            broken[spec] = json.loads(fault_reply(verb, _BROKEN))
    windows = platform == "win32"
    settings = {
        "host": host.name,
        "address": None if windows else worker_address(str(places.state)),
        "launcher": _in_process() if windows else [str(launcher_path(places, platform))],
        "defaults": _carried(env),
        "broken": broken,
    }
    return (_CLIENTS / "client.mjs").read_text("utf-8").replace("TEZGAH_SETTINGS", json.dumps(settings))


def _carried(env: Environment) -> dict[str, str]:
    return {name: env[name] for name in _CARRIED if env.get(name)}


def _in_process() -> list[str]:
    return [sys.executable, "-I", "-m", "tezgah_core.cli", "hook"]


def _script(places: Places, env: Environment, replies: Path) -> str:
    defaults = (
        f'[ -n "${name}" ] || export {name}={shlex.quote(value)}\n' for name, value in _carried(env).items()
    )
    script = (_CLIENTS / "launcher.sh").read_text("utf-8").replace("@DEFAULTS@\n", "".join(defaults))
    values = {
        "@PYTHON@": sys.executable,
        "@CLIENT@": _CLIENTS / "command.py",
        "@COMPILED@": _CLIENTS / f"__pycache__/command.{sys.implementation.cache_tag}.pyc",
        "@VERSIONED@": Path(sys.executable).with_name("python{}.{}".format(*sys.version_info)),
        "@REPLIES@": replies,
        "@ADDRESS@": worker_address(str(places.state)),
    }
    for name, value in values.items():
        script = script.replace(name, shlex.quote(str(value)))
    return script


def _batch(replies: Path) -> str:
    python, *options = (word.replace("%", "%%") for word in _in_process())
    broken = str(replies).replace("%", "%%")
    run = f'"{python}" {" ".join(options)} %1 %2 2>nul || type "{broken}\\%1.%2.broken"'
    return "\r\n".join(("@echo off", "chcp 65001 >nul", run, "exit /b 0", ""))
