"""Whether git bears out "committed" and "pushed"."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence

from tezgah_core.evidence.calls import Cause, Changed, GitStep
from tezgah_core.evidence.ledger import Entry
from tezgah_core.evidence.visit import Visit
from tezgah_core.settings.git import GitError, git

_STEPS_READ = 50
_FILES_COMPARED = 200
_LARGEST_COMPARED = 10 * 2**20
_GIT_SECONDS = 3


def git_facts(
    visit: Visit, changes: Sequence[Entry[Changed]], *, partly: bool
) -> tuple[bool | None, bool | None]:
    """Committed, and pushed. With `partly`, the reply admits that some of the turn's `changes` are not."""
    if not visit.scope.worktree:
        return None, None
    steps = visit.ledger.find(
        GitStep, session=visit.origin.session, after=visit.origin.turn, limit=_STEPS_READ
    )
    commit = next((step for step in steps if step.record.verb == "commit" and step.record.succeeded), None)
    push = next((step for step in steps if step.record.verb == "push"), None)
    refused = any(step.record.verb == "commit" and step.record.succeeded is False for step in steps)
    edits = [entry for entry in changes if entry.record.cause is Cause.EDIT]
    if commit:
        names = (
            [] if partly else [name for entry in edits if entry.id > commit.id for name in entry.record.code]
        )
    else:
        names = [name for entry in edits for name in entry.record.code or entry.record.prose]
    try:
        if names:
            committed: bool | None = _in_head(visit, names, any_will_do=partly)
        else:
            committed = True if commit else False if refused else None
        if committed is False and not partly:
            return False, False
        if push and push.record.succeeded and push.id > (commit.id if commit else 0):
            return committed, True
        return committed, _on_remote(visit)
    except GitError:
        return None, None


def _in_head(visit: Visit, names: Sequence[str], *, any_will_do: bool) -> bool:
    """Hashes the files here, because `git diff` would run the repository's filters."""
    wanted = list(dict.fromkeys(names))[:_FILES_COMPARED]
    listing = _git(visit, "--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", *wanted, accept=(0, 128))
    rows = (row.partition(b"\t") for row in listing.split(b"\0") if row)
    blobs = {os.fsdecode(path): details.split()[2].decode() for details, _, path in rows}
    same = (_is_blob(visit, name, blobs.get(name)) for name in wanted)
    return any(same) if any_will_do else all(same)


def _is_blob(visit: Visit, name: str, blob: str | None) -> bool:
    file = visit.root / name
    if blob is None or not os.path.lexists(file):
        return blob is None and not os.path.lexists(file)
    if file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_COMPARED:
        return True
    content = file.read_bytes()
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(stored), stored), usedforsecurity=False).hexdigest()
        == blob
        for stored in (content, content.replace(b"\r\n", b"\n"))
    )


def _on_remote(visit: Visit) -> bool:
    return bool(_git(visit, "for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes"))


def _git(visit: Visit, *arguments: str, accept: tuple[int, ...] = (0,)) -> bytes:
    return git(visit.root, visit.env, *arguments, accept=accept, timeout=_GIT_SECONDS)
