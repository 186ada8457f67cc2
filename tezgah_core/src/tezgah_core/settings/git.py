"""Runs git so that a repository's own config starts no program and no lock is taken."""

from __future__ import annotations

import os
from pathlib import Path

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Environment

_INERT = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_KEPT = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH", "GIT_SSL_CAINFO")


class GitError(TezgahError):
    """git is missing, too slow, or refused."""


def git(
    directory: Path,
    env: Environment,
    *arguments: str,
    stdin: bytes = b"",
    accept: tuple[int, ...] = (0,),
    timeout: float = 30,
    protocols: str = "file",
) -> bytes:
    """Standard output. In a user's repository, avoid `status`, `diff` and `add`: they run its filters."""
    import subprocess

    # A relative PATH entry would find a `git` that came with the repository.
    search = os.pathsep.join(filter(os.path.isabs, env.get("PATH", os.defpath).split(os.pathsep)))
    clean = {name: value for name, value in env.items() if not name.startswith("GIT_") or name in _KEPT}
    clean.update(
        PATH=search,
        GIT_OPTIONAL_LOCKS="0",
        GIT_ALLOW_PROTOCOL=protocols,
        GIT_TERMINAL_PROMPT="0",
        GIT_NO_LAZY_FETCH="1",
        LC_ALL="C",
    )
    command = ["git", *(part for setting in _INERT for part in ("-c", setting)), *arguments]
    try:
        done = subprocess.run(
            command, cwd=directory, env=clean, input=stdin, capture_output=True, timeout=timeout, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git could not run in {directory}: {error}") from error
    if done.returncode not in accept:
        raise GitError(f"git {arguments[0]} failed in {directory}: {os.fsdecode(done.stderr).strip()}")
    return done.stdout
