"""Asks the installed Codex how it reads a hooks file. It runs in a throwaway home, and starts no session."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import IO

from attrs import frozen

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.native import Environment

_DEADLINE_SECONDS = 20
_OFFLINE = ("-c", "features.plugins=false", "-c", "features.apps=false", "-c", "analytics.enabled=false")
_CARRIED = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "PATHEXT")


@frozen
class ListedHook:
    key: str
    currentHash: str


@frozen
class Listing:
    hooks: list[ListedHook]


def listed_hashes(env: Environment, hooks: bytes) -> dict[str, str] | None:
    """The hash of each hook that Codex would load, by `EVENT:GROUP:INDEX`. None if it gives no answer."""
    if not (program := shutil.which("codex", path=env.get("PATH", ""))):
        return None
    with tempfile.TemporaryDirectory(prefix="tezgah-codex-", ignore_cleanup_errors=True) as home:
        Path(home, "hooks.json").write_bytes(hooks)
        variables = {**{name: env[name] for name in _CARRIED if name in env}, "CODEX_HOME": home}
        try:
            listing = _list(program, home, variables)
        except (OSError, ValueError):
            return None
    return {hook.key.rpartition("hooks.json:")[2]: hook.currentHash for hook in listing.hooks}


def _list(program: str, home: str, env: Environment) -> Listing:
    command, pipe = [program, *_OFFLINE, "app-server"], subprocess.PIPE
    with subprocess.Popen(
        command, cwd=home, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdin and server.stdout
        deadline = threading.Timer(_DEADLINE_SECONDS, server.terminate)
        deadline.start()
        try:
            _ask(
                server.stdin, server.stdout, "initialize", {"clientInfo": {"name": "tezgah", "version": "1"}}
            )
            match _ask(server.stdin, server.stdout, "hooks/list", {}):
                case {"data": [listing, *_]}:
                    return structure(listing, Listing)
            raise ValueError("Codex listed no hooks")
        finally:
            deadline.cancel()
            server.terminate()


def _ask(requests: IO[bytes], answers: IO[bytes], method: str, params: object) -> object:
    requests.write(json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n")
    requests.flush()
    rows = (row for row in map(jsonl.parse_row, answers) if isinstance(row, dict))
    return next((row.get("result") for row in rows if row.get("id") == method), None)
