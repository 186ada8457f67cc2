"""`.tezgah/`: shared by a repository's worktrees, with its own git history, and trusted only if made here.

A workspace that was made or trusted here holds a random key in its own `.git`, and the state folder holds the
same key. A clone cannot bring one, and an archive from another machine brings the wrong one.
"""

from __future__ import annotations

import codecs
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from tezgah_core.evidence.visit import digest
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import read_text, until_changed, write_atomically
from tezgah_core.settings.git import git
from tezgah_core.settings.scope import Scope

NAME = ".tezgah"

_LOCK_SECONDS = 30
_KEY = ".git/tezgah-key"
_IDENTITY = ("-c", "user.name=tezgah", "-c", "user.email=tezgah@localhost", "-c", "commit.gpgSign=false")
_read = until_changed(read_text)


class WorkspaceError(TezgahError):
    """`.tezgah/` came from elsewhere, or cannot be made here."""


def location(scope: Scope) -> Path:
    return (scope.worktree.main if scope.worktree else scope.root) / NAME


def find_workspace(scope: Scope) -> Path | None:
    """The workspace, if there is one that may be read to a model. Creates nothing."""
    folder = location(scope)
    key = _read(folder / _KEY)
    trusted = key and _read(_seal(scope, key))
    return folder if trusted and trusted == _fingerprint(scope) else None


def distrust(scope: Scope) -> str:
    """What to tell the user about a workspace that is being ignored, or nothing."""
    folder = location(scope)
    if not os.path.lexists(folder) or find_workspace(scope):
        return ""
    return (
        f"{folder} was not made here, so its plans and lessons are ignored. Read it, then run `tezgah trust`."
    )


def open_workspace(scope: Scope) -> Path:
    """The workspace, for writing. It is made if there is none."""
    with _lock(scope):
        if not os.path.lexists(location(scope)):
            location(scope).mkdir()
            trust_workspace(scope)
    if problem := distrust(scope):
        raise WorkspaceError(problem)
    return location(scope)


def trust_workspace(scope: Scope) -> Path | None:
    """Accepts the workspace as it is. That lapses when the project's own history changes a file in it."""
    folder = location(scope)
    if not folder.is_dir():
        return None
    if not (folder / ".git").is_dir():
        git(folder, scope.env, "init", "--quiet", "--template=", "--initial-branch=main")
    key = os.urandom(16).hex()
    # Never through a link: the folder may have come with one in this place.
    (folder / _KEY).unlink(missing_ok=True)
    write_atomically(folder / _KEY, key.encode(), 0o600)
    scope.places.private("workspaces")
    write_atomically(_seal(scope, key), _fingerprint(scope).encode())
    hide(scope, NAME)
    return folder


def distrust_workspace(scope: Scope) -> None:
    if key := _read(location(scope) / _KEY):
        _seal(scope, key).unlink(missing_ok=True)


def adopt_workspace(scope: Scope) -> Path | None:
    """Trusts a workspace that is known to be local, unless the project's history holds part of it."""
    return None if shipped(scope, NAME) else find_workspace(scope) or trust_workspace(scope)


def hide(scope: Scope, folder: str) -> None:
    """Keeps a top-level folder out of `git status` without touching the project's files."""
    if scope.worktree is None or scope.env.get("TEZGAH_NO_EXCLUDE"):
        return
    exclude, line = scope.worktree.common_dir / "info/exclude", f"/{folder}/".encode()
    before = exclude.read_bytes() if exclude.exists() else b""
    if line not in before.splitlines():
        gap = b"\n" if before and not before.endswith(b"\n") else b""
        write_atomically(exclude, before + gap + line + b"\n")


def commit(scope: Scope, message: str, *paths: Path) -> None:
    """Records just these paths, present or removed, in the workspace's own history."""
    folder = location(scope)

    def run(*arguments: str) -> bytes:
        return git(folder, scope.env, "--git-dir=.git", "--literal-pathspecs", *_IDENTITY, *arguments)

    names = [str(path.relative_to(folder)) for path in paths]
    with _lock(scope):
        known = [name for name in names if os.path.lexists(folder / name) or run("ls-files", "--", name)]
        if known:
            run("add", "--all", "--force", "--", *known)
            if run("diff", "--cached", "--name-only", "--", *known):
                run("commit", "--quiet", "--message", message, "--", *known)


@contextmanager
def editing(scope: Scope, *, create: bool = True, wait: float = _LOCK_SECONDS) -> Iterator[Path]:
    """Opens the workspace and keeps other commands out of it meanwhile."""
    with _lock(scope, wait):
        yield open_workspace(scope) if create or os.path.lexists(location(scope)) else location(scope)


def rewrite(path: Path, edit: Callable[[str], str]) -> None:
    """`edit` sees `\\n` endings. The file keeps its own, its byte-order mark and any bytes not UTF-8."""
    raw = path.read_bytes() if path.exists() else b""
    text = edit(raw.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n"))
    mark = codecs.BOM_UTF8 if raw.startswith(codecs.BOM_UTF8) else b""
    ending = "\r\n" if b"\r\n" in raw else "\n"
    write_atomically(path, mark + text.replace("\n", ending).encode(errors="surrogateescape"))


def shipped(scope: Scope, folder: str) -> bytes:
    """The main checkout's index entries under a path. git is asked only when the index changed."""
    if scope.worktree is None:
        return b""
    try:
        index = os.stat(scope.worktree.common_dir / "index")
    except FileNotFoundError:
        return b""
    env = tuple((name, scope.env[name]) for name in ("PATH", "HOME") if name in scope.env)
    return _entries(scope.worktree.main, folder, env, index.st_ino, index.st_size, index.st_ctime_ns)


@lru_cache(maxsize=64)
def _entries(root: Path, folder: str, env: tuple[tuple[str, str], ...], *_stamp: int) -> bytes:
    return git(root, dict(env), "ls-files", "--stage", "-z", "--", f":(icase){folder}")


def _fingerprint(scope: Scope) -> str:
    return digest(os.fsdecode(shipped(scope, NAME)))


def _seal(scope: Scope, key: str) -> Path:
    return scope.places.state / "workspaces" / digest(key)


@contextmanager
def _lock(scope: Scope, wait: float = _LOCK_SECONDS) -> Iterator[None]:
    from filelock import FileLock, Timeout

    path = scope.places.private("workspaces") / f"{digest(str(location(scope)))}.lock"
    try:
        held = FileLock(path, is_singleton=True).acquire(timeout=wait)
    except Timeout as error:
        raise WorkspaceError(f"another command is writing to {location(scope)}. Try again.") from error
    with held:
        yield
