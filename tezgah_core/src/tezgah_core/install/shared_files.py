"""Brings tezgah's entries in shared files from what the record says to what the wires ask for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from attrs import define, evolve, field

from tezgah_core.install import entries
from tezgah_core.install.draft import Draft, parsing
from tezgah_core.install.record import Container, Footprint, Item, Key
from tezgah_core.runtime.launcher import MARKER
from tezgah_core.sdk import documents
from tezgah_core.sdk.wires import EditWire, JsonItemWire, JsonKeyWire, Wire


@define
class SharedFiles:
    """With `reclaim`, a key that the user has set since the last install is taken again.

    `had_ours` gains each file that held an entry of ours before it was touched.
    """

    draft: Draft
    recorded: Footprint
    had_ours: set[Path]
    reclaim: bool = False
    _containers: list[Container] = field(factory=list)

    def lay(self, wires: Sequence[Wire], outdated: Sequence[EditWire]) -> Footprint:
        """`outdated` are the earlier edits that have to be taken back first."""
        self._containers = list(self.recorded.containers)
        for wire in outdated:
            if self.draft.content(wire.path):
                self.draft.edit(wire.path, wire.revert)
        keys = self._lay_keys([wire for wire in wires if isinstance(wire, JsonKeyWire)])
        items = self._lay_items([wire for wire in wires if isinstance(wire, JsonItemWire)])
        edits = [wire for wire in wires if isinstance(wire, EditWire)]
        for wire in edits:
            self._lay_edit(wire)
        containers = self._drop_unused_containers([*keys, *items])
        for key in self.recorded.keys:
            if entries.is_header(key) and not any(one.path == key.path for one in keys):
                self.draft.edit(key.path, partial(entries.without_lone_header, entry=key))
        edited = tuple(dict.fromkeys(wire.path for wire in edits))
        marked = tuple(dict.fromkeys(wire.path for wire in edits if MARKER.encode() in wire.apply(b"")))
        return Footprint((), keys, items, containers, edited, marked)

    def _lay_edit(self, wire: EditWire) -> None:
        found = self.draft.found(self.draft.real(wire.path))
        with parsing(wire.path):
            if (
                found
                and wire.path not in self.recorded.edited
                and wire.revert(found.content) != found.content
            ):
                self.had_ours.add(wire.path)
        self.draft.edit(wire.path, wire.apply)

    def _lay_keys(self, wires: Sequence[JsonKeyWire]) -> tuple[Key, ...]:
        recorded = {(key.path, key.key): key for key in self.recorded.keys}
        laid = []
        for wire in wires:
            with parsing(wire.path):
                laid.append(self._lay_key(wire, recorded.pop((wire.path, wire.key), None)))
        for key in reversed(recorded.values()):
            if not entries.is_header(key):
                self.draft.edit(key.path, partial(entries.without_key, entry=key))
        return tuple(filter(None, laid))

    def _lay_key(self, wire: JsonKeyWire, recorded: Key | None) -> Key | None:
        document = self.draft.content(wire.path)
        found = documents.source(document, wire.key)
        replaced = recorded.replaced if recorded and found else None
        key = Key(wire.path, wire.key, wire.value, replaced, wire.status_command, wire.default)
        if entries.is_our_status(document, key):
            self.had_ours.add(wire.path)
        elif found and not (recorded and entries.holds_key(document, recorded)):
            if wire.default or (recorded and not self.reclaim):
                return recorded
            key = evolve(key, replaced=found.text)
        if not entries.holds_key(document, key):
            self._note_containers(wire.path, wire.key[:-1])
            self.draft.edit(wire.path, partial(documents.put, key=wire.key, value=wire.value))
        return key

    def _lay_items(self, wires: Sequence[JsonItemWire]) -> tuple[Item, ...]:
        items = tuple(Item(wire.path, wire.key, wire.value, wire.marker) for wire in wires)
        lists: dict[tuple[Path, tuple[str, ...], str], list[object]] = {}
        for item in (*items, *self.recorded.items):
            lists.setdefault((item.path, item.key, item.marker), [])
        for item in items:
            lists[item.path, item.key, item.marker].append(item.value)
        for (path, key, marker), values in lists.items():
            like = Item(path, key, None, marker)
            with parsing(path):
                if entries.our_items(self.draft.content(path), like):
                    self.had_ours.add(path)
                if values:
                    self._note_containers(path, key)
            self.draft.edit(path, partial(entries.with_items, like=like, values=values))
        return items

    def _note_containers(self, path: Path, key: tuple[str, ...]) -> None:
        if missing := documents.first_missing(self.draft.content(path), key):
            made = (Container(path, key[:depth]) for depth in range(len(missing), len(key) + 1))
            self._containers += [one for one in made if one not in self._containers]

    def _drop_unused_containers(self, laid: Sequence[Key | Item]) -> tuple[Container, ...]:
        used = [
            made
            for made in self._containers
            if any(entry.path == made.path and entry.key[: len(made.key)] == made.key for entry in laid)
        ]
        for made in sorted(self._containers, key=lambda one: -len(one.key)):
            if made not in used:
                self.draft.edit(made.path, partial(_without_empty, key=made.key))
        return tuple(used)


def _without_empty(document: bytes, key: tuple[str, ...]) -> bytes:
    """One that holds a comment is not empty."""
    found = documents.source(document, key)
    return (
        documents.remove(document, key) if found and "".join(found.text.split()) in ("{}", "[]") else document
    )
