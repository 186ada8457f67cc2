"""Keeps each shared file as it was before tezgah first changed it, to give it back byte for byte."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from attrs import evolve

from tezgah_core.install.disk import Node, digest
from tezgah_core.install.draft import Draft
from tezgah_core.install.record import SharedFile
from tezgah_core.settings.places import Places

_BROKEN_CHAIN = ""


def follow(
    draft: Draft, places: Places, known: Collection[SharedFile], used: set[Path], had_ours: set[Path]
) -> tuple[SharedFile, ...]:
    """Call it once every entry is laid. `used` are the files that still hold one."""
    files = {file.path: file for file in known}
    for path in files.keys() - used:
        _release(draft, places, files[path])
    return tuple(_keep(draft, places, path, files.get(path), path in had_ours) for path in sorted(used))


def is_untouched(draft: Draft, file: SharedFile) -> bool:
    return digest(draft.found(draft.real(file.path))) == file.written


def _keep(draft: Draft, places: Places, path: Path, known: SharedFile | None, had_ours: bool) -> SharedFile:
    target = draft.real(path)
    before, after = draft.found(target), draft.read(target)
    if known and before:
        if before == after:
            return known
        return evolve(known, written=digest(after) if is_untouched(draft, known) else _BROKEN_CHAIN)
    if before and had_ours:
        return SharedFile(path, True, _BROKEN_CHAIN)
    draft.put(_copy(draft, places, path), before and Node(before.content, mode=0o600))
    return SharedFile(path, before is not None, digest(after))


def _release(draft: Draft, places: Places, file: SharedFile) -> None:
    target, copy = draft.real(file.path), _copy(draft, places, file.path)
    current, original, untouched = draft.read(target), draft.read(copy), is_untouched(draft, file)
    if current and original and untouched:
        draft.put(target, evolve(current, content=original.content), precious=True)
    elif current and not file.existed and (untouched or b"".join(current.content.split()) in (b"", b"{}")):
        draft.put(target, None)
    draft.put(copy, None)


def _copy(draft: Draft, places: Places, path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return draft.real(places.state / "install" / "originals" / name)
