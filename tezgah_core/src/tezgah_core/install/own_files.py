"""Brings the files that are tezgah's alone from what the record says to what the wires ask for."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.install.disk import BlockedError, Node, digest
from tezgah_core.install.draft import Draft
from tezgah_core.install.record import OwnFile
from tezgah_core.runtime.launcher import MARKER
from tezgah_core.sdk.wires import FileWire, LinkWire, Wire

_MARK = MARKER.encode()


@frozen
class OwnFiles:
    """`claimed` are the paths that another host wants too. `notes` gains what the user has to know."""

    draft: Draft
    recorded: Sequence[OwnFile]
    claimed: Collection[Path]
    notes: list[str]

    def lay(self, wires: Sequence[Wire]) -> tuple[OwnFile, ...]:
        wanted, known = dict(_nodes(wires)), {file.path: file.digest for file in self.recorded}
        for path in [path for path in wanted if path not in known and path not in self.claimed]:
            if path in wanted and self._is_foreign(path, wanted[path]):
                wanted = self._giving_way(path, wanted)
        for path, node in wanted.items():
            target = self._target(path, node)
            found = self.draft.read(target)
            if digest(found) != digest(node):
                kept = evolve(node, mode=found.mode) if found else node
                self.draft.put(target, kept, precious=bool(found) and digest(found) != known.get(path))
        return tuple(OwnFile(path, digest(node), _is_vital(node)) for path, node in wanted.items())

    def lift_all_but(self, kept: Sequence[OwnFile]) -> None:
        staying = {*self.claimed, *(file.path for file in kept)}
        for file in self.recorded:
            target = self.draft.real(file.path.parent) / file.path.name
            if file.path in staying or not (found := self.draft.read(target)):
                continue
            edited = digest(found) != file.digest
            if edited and not file.vital:
                self.notes.append(f"{file.path} was edited since tezgah wrote it, so it stays.")
            else:
                self.draft.put(target, None, precious=edited)

    def _target(self, path: Path, node: Node) -> Path:
        return self.draft.real(path.parent) / path.name if node.link else self.draft.real(path)

    def _is_foreign(self, path: Path, wanted: Node) -> bool:
        """An install whose record is lost left files that are the same, or that carry the marker."""
        found = self.draft.read(self.draft.real(path.parent) / path.name)
        return bool(found and digest(found) != digest(wanted) and _MARK not in found.content)

    def _giving_way(self, path: Path, wanted: dict[Path, Node]) -> dict[Path, Node]:
        # A skill is its whole folder.
        theirs = path.parent if path.name == "SKILL.md" else path
        if any(_is_vital(node) for one, node in wanted.items() if one.is_relative_to(theirs)):
            raise BlockedError(
                f"{path} is not tezgah's, and is never overwritten. Move it aside. "
                f"If the original tezgah wrote it, `tezgah install --adopt` does that."
            )
        self.notes.append(f"{theirs} is not tezgah's, so it stays and tezgah's own is left out.")
        return {one: node for one, node in wanted.items() if not one.is_relative_to(theirs)}


def _is_vital(node: Node) -> bool:
    return bool(node.link) or _MARK in node.content


def _nodes(wires: Sequence[Wire]) -> Iterator[tuple[Path, Node]]:
    files = {wire.path: wire.content for wire in wires if isinstance(wire, FileWire)}
    yield from ((path, Node(content)) for path, content in files.items())
    for wire in wires:
        if isinstance(wire, LinkWire) and links_work():
            yield wire.path, Node(link=str(wire.target))
        elif isinstance(wire, LinkWire):
            yield from _copy(wire, files)


def _copy(wire: LinkWire, planned: dict[Path, bytes]) -> Iterator[tuple[Path, Node]]:
    sources = {path: content for path, content in planned.items() if path.is_relative_to(wire.target)}
    if not sources:
        found = (wire.target, *sorted(wire.target.rglob("*")))
        sources = {path: path.read_bytes() for path in found if path.is_file()}
    for path, content in sources.items():
        yield wire.path / path.relative_to(wire.target), Node(content)


@cache
def links_work() -> bool:
    """Windows lets only some accounts make them."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink("target", os.path.join(folder, "link"))
        except OSError:
            return False
    return True
