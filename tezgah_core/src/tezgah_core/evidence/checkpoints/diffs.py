"""What changed between two checkpoints, fit to be shown: redacted, and without any ignored file's content."""

from __future__ import annotations

import difflib
import os
import re
from itertools import islice

from attrs import frozen

from tezgah_core.evidence.checkpoints.model import ABSENT, LEFT_OUT, ROOT, Change, Version
from tezgah_core.evidence.checkpoints.sight import out_of_sight
from tezgah_core.evidence.checkpoints.store import DamagedBlobError, Store
from tezgah_core.evidence.redaction import redact
from tezgah_core.settings.scope import Scope

# Comparing lines is quadratic at worst.
_LINES_COMPARED = 20_000
_BYTES_SHOWN = 2**20
_CONTEXT = 3
_HOLDS_SETTINGS = re.compile(rb"(?:^|/)\.env(?![^/]*(?:example|sample|template))(?:[.~_-][^/]*)?$")


@frozen
class FileDiff:
    """`patch` holds the hunks of a unified diff. `note` says what they do not show."""

    path: str
    status: str
    patch: str = ""
    note: str = ""


def status_of(change: Change) -> str:
    if not (change.before and change.before.has_content):
        return "added"
    return "modified" if change.after.has_content else "deleted"


def visible_changes(scope: Scope, store: Store, before: int, after: int) -> list[Change]:
    """Without folders, and without the files that only came into sight."""
    changes = [change for change in store.changes(before, after) if change.has_content]
    hidden = out_of_sight(scope, store, before, (change.path for change in changes if change.before is None))
    return [change for change in changes if change.path not in hidden]


def file_diff(scope: Scope, store: Store, change: Change) -> FileDiff:
    name, status = redact(os.fsdecode(change.path)), status_of(change)
    old, new = (side if side and side.has_content else ABSENT for side in (change.before, change.after))
    notes = (
        [f"mode {old.mode:o} -> {new.mode:o}"] if old.exists and new.exists and old.mode != new.mode else []
    )
    patch = ""
    if change.ignored or (store.version(change.path) or ABSENT).ignored:
        notes.append("ignored by git, so not shown")
    elif _HOLDS_SETTINGS.search(change.path):
        notes.append("named for credentials, so not shown")
    elif scope.worktree and store.version(ROOT) == LEFT_OUT:
        notes.append("not shown, because git cannot say whether it is ignored")
    elif old.hash != new.hash:
        patch, note = _compare(store, old, new)
        notes += filter(None, [note])
    return FileDiff(name, status, patch, "; ".join(notes))


def _compare(store: Store, old: Version, new: Version) -> tuple[str, str]:
    if not (old.saved and new.saved) or max(old.size, new.size) > _BYTES_SHOWN:
        return "", f"{old.size:,} -> {new.size:,} bytes, not shown"
    try:
        contents = [store.content(side) if side.exists else b"" for side in (old, new)]
    except DamagedBlobError as error:
        return "", str(error)
    if any(b"\0" in content for content in contents):
        return "", f"binary, {old.size:,} -> {new.size:,} bytes"
    # Each side is redacted whole, because a hunk could cut a key off from the line that gives it away.
    first, second = (_lines(redact(content.decode(errors="backslashreplace"))) for content in contents)
    if max(len(first), len(second)) > _LINES_COMPARED:
        return "", f"{len(first):,} -> {len(second):,} lines, not shown"
    hunks = islice(difflib.unified_diff(first, second, n=_CONTEXT), 2, None)
    patch = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks
    )
    return patch, "" if patch else "only redacted text differs" if any(contents) else "empty"


def _lines(text: str) -> list[str]:
    """`splitlines` would also split at form feeds and other characters that end no line in a file."""
    *lines, last = text.split("\n")
    return [f"{line}\n" for line in lines] + ([last] if last else [])
