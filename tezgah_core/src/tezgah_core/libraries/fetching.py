"""Reads a source's files out of git's objects. Nothing is checked out, so no link or filter acts."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from attrs import frozen
from pathspec import GitIgnoreSpec

from tezgah_core.libraries.catalog import Source
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.git import GitError, git

ENTRY = "SKILL.md"
SIZE_LIMIT = 100 * 2**20
_FETCH_SECONDS = 600
_LICENCES = ("LICENSE", "LICENCE", "COPYING")


@frozen
class Fetched:
    revision: str
    files: dict[PurePosixPath, bytes]


def fetch(source: Source, env: Environment, copies: Sequence[Path], revision: str | None) -> Fetched:
    """From the first of the local `copies` that holds the source. Only with none is the network used."""
    problems = []
    for origin in [str(copy.absolute()) for copy in copies] or [source.url]:
        try:
            return _read(source, env, origin, revision or source.revision)
        except TezgahError as error:
            problems.append(f"{origin}: {error}")
    advice = (
        "Give --from a git clone that has this revision, or choose another one with --revision."
        if copies
        else f"Without a network, clone {source.url} elsewhere and pass the clone with --from."
    )
    wanted = f"{source.repository} at {revision or source.revision}"
    raise TezgahError("\n".join((f"{wanted} was not added.", *problems, advice)))


def _read(source: Source, env: Environment, origin: str, revision: str) -> Fetched:
    with tempfile.TemporaryDirectory(prefix="tezgah-") as folder:
        run = partial(git, Path(folder), env)
        run("init", "--quiet", "--bare")
        try:
            # git hashes every object that it receives, so the commit's id vouches for all of its files.
            wanted = ("--quiet", "--depth=1", "--no-tags", "--", origin, revision)
            run("fetch", *wanted, protocols="file:https:ssh", timeout=_FETCH_SECONDS)
        except GitError as error:
            raise TezgahError(str(error).partition(f"{folder}: ")[2] or str(error)) from error
        commit = run("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
        if revision == source.revision != commit:
            raise TezgahError(f"it answered with the commit {commit}")
        blobs = _chosen(source, run("ls-tree", "-r", "-z", "--long", commit))
        stream = io.BytesIO(run("cat-file", "--batch", stdin=b"\n".join(blobs.values())))
    return Fetched(commit, {path: stream.read(int(stream.readline().split()[2]) + 1)[:-1] for path in blobs})


def _chosen(source: Source, listing: bytes) -> dict[PurePosixPath, bytes]:
    """Each wanted file's object id."""
    patterns = GitIgnoreSpec.from_lines(source.entries)
    blobs, total = {}, 0
    for line in filter(None, listing.split(b"\0")):
        facts, _, name = line.partition(b"\t")
        mode, _, blob, size = facts.split()
        path = PurePosixPath(os.fsdecode(name))
        is_notice = len(path.parts) == 1 and path.name.upper().startswith((*_LICENCES, "NOTICE"))
        is_entry = patterns.match_file(path) and (path.suffix == ".md" or not source.markdown_only)
        if mode.startswith(b"100") and (is_notice or is_entry) and not {"..", ".git"} & set(path.parts):
            blobs[path] = blob
            total += int(size)
    if not any(path.name == ENTRY for path in blobs):
        raise TezgahError(f"it has no {ENTRY} under {', '.join(source.entries)}")
    if not any(str(path).upper().startswith(_LICENCES) for path in blobs):
        raise TezgahError("it has no licence file")
    if total > SIZE_LIMIT:
        raise TezgahError(f"its entries hold over {SIZE_LIMIT // 2**20} MiB")
    return blobs
