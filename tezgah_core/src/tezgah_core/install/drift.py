"""Whether the wiring still is what the record says. It runs on every redraw, so it costs one stat a file."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from tezgah_core.install.disk import Node, digest
from tezgah_core.install.record import Footprint, load_record
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import until_changed
from tezgah_core.settings.places import Places


@frozen
class Drift:
    """`host` is empty for the launcher and the record, which all hosts share."""

    host: str
    path: Path


@until_changed
def _digest(path: Path) -> str:
    try:
        return digest(Node(path.read_bytes()))
    except OSError:
        return "unreadable"


def drifts(places: Places) -> list[Drift]:
    """Only what stops a hook counts: not a skill, the user's own status line, or a reformatted file."""
    try:
        record = load_record(places)
    except TezgahError:
        return [Drift("", places.state / "install")]
    written = {file.path: file.written for file in record.shared}
    found = [Drift("", path) for path in _drifted(record.launcher, written)]
    for placement in record.placements:
        found += [Drift(placement.host, path) for path in _drifted(placement.wired, written)]
    return found


def _drifted(footprint: Footprint, written: dict[Path, str]) -> Iterator[Path]:
    for file in footprint.files:
        if file.vital and not _is_intact(file.path, file.digest):
            yield file.path
    for path in sorted({*(item.path for item in footprint.items), *footprint.marked}):
        now = _digest(path)
        if now != written.get(path) and not _holds_ours(path, now, footprint):
            yield path


def _is_intact(path: Path, recorded: str) -> bool:
    if recorded.startswith("link:"):
        return path.is_symlink() and digest(Node(link=str(path.readlink()))) == recorded
    return _digest(path) == recorded


@lru_cache(maxsize=64)
def _holds_ours(path: Path, _now: str | None, footprint: Footprint) -> bool:
    """Only the host can read a file that it edits itself, so there `tezgah doctor` looks closer."""
    from tezgah_core.install.entries import our_items

    try:
        content = path.read_bytes() if path.exists() else b""
        items = [item for item in footprint.items if item.path == path]
        whole = all(item.value in our_items(content, item).values() for item in items)
    except (OSError, ValueError):
        return False
    return whole and (path not in footprint.marked or b"tezgah" in content)
