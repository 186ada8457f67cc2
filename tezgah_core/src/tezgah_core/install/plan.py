"""Works out every change that an order needs. It reads, and writes nothing."""

from __future__ import annotations

import copy
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from tezgah_core.install import entries, originals
from tezgah_core.install.detection import record_path
from tezgah_core.install.disk import Node
from tezgah_core.install.draft import Change, Draft
from tezgah_core.install.journal import Journal
from tezgah_core.install.own_files import OwnFiles
from tezgah_core.install.record import (
    DamagedRecordError,
    Footprint,
    Placement,
    Record,
    load_record,
)
from tezgah_core.install.shared_files import SharedFiles
from tezgah_core.install.sites import Sites
from tezgah_core.runtime.launcher import launcher_files, launcher_path
from tezgah_core.runtime.plugins import Plugins
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.wires import EditWire, FileWire, Wire
from tezgah_core.settings.config import Config, edited_config
from tezgah_core.settings.scope import Scope
from tezgah_core.status.previous import PreviousStatus


@frozen
class Plan:
    """`failures` gives the cause for each host that is left exactly as it was."""

    journal: Journal
    record: Record
    failures: Mapping[str, str] = field(factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def changes(self) -> Sequence[Change]:
        return self.journal.changes


class Planner:
    """Takes one step for each host, and then `finish`. No file in `had_ours` is given back as it is now."""

    def __init__(self, scope: Scope, plugins: Plugins, config: Mapping[str, object] | None = None) -> None:
        self.draft, self.plugins = Draft(), plugins
        self.notes: list[str] = []
        self.failures: dict[str, str] = {}
        self._config = dict(config or {})
        self.had_ours: set[Path] = set()
        self.scope = with_config(scope, self._config)
        self.sites = Sites(self.scope)
        try:
            self.before = load_record(scope.places)
        except DamagedRecordError as error:
            self.before = Record()
            self.notes.append(f"{error} tezgah's entries are found by their marker instead.")
        self.placements = {(one.host, one.folder): one for one in self.before.placements}

    def attempt(self, host: str, step: Callable[[], None]) -> None:
        """If the step fails, no file of that host changes."""
        notes = len(self.notes)
        try:
            with self.draft.all_or_nothing(host):
                step()
        except (TezgahError, OSError) as error:
            del self.notes[notes:]
            self.failures[host] = str(error)

    def wire(self, old: Placement, new: Placement, *, reclaim: bool = False) -> None:
        host = self.plugins.host(new.host)
        wires = self.sites.wires(host, new)
        changed = old.wired.edited and old.choices != new.choices
        outdated = _edits(self.sites.wires(host, old), old.wired) if changed else []
        wired = self._lay(old, old.wired, wires, outdated, reclaim)
        self.placements[new.host, new.folder] = evolve(
            new, wired=self._knowing_previous(new.host, new.folder, wired)
        )

    def follow_up(self, placement: Placement, wires: Sequence[Wire]) -> None:
        """An edit stays on record when the host asks for it no more, as once its trust is granted."""
        laid = self._lay(placement, placement.followed_up, wires, [], False)
        edited = tuple(dict.fromkeys((*placement.followed_up.edited, *laid.edited)))
        followed_up = evolve(laid, edited=edited)
        self.placements[placement.host, placement.folder] = evolve(placement, followed_up=followed_up)

    def unwire(self, placement: Placement) -> None:
        wires: list[Wire] = []
        if placement.host in {host.name for host in self.plugins.hosts()}:
            host = self.plugins.host(placement.host)
            if placement.followed_up.edited:
                wires += self.sites.follow_up(host, placement).wires
            wires += self.sites.wires(host, placement)
        for footprint in (placement.followed_up, placement.wired):
            self._lay(placement, footprint, [], _edits(wires, footprint), False)
        unknown = {*placement.wired.edited, *placement.followed_up.edited} - {wire.path for wire in wires}
        for file in self.before.shared:
            if file.path in unknown and not originals.is_untouched(self.draft, file):
                self.notes.append(f"{file.path} may still hold entries for tezgah. Remove them by hand.")
        self.placements.pop((placement.host, placement.folder), None)

    def finish(self, *, unwires: bool = False) -> Plan:
        places, draft = self.scope.places, self.draft
        placements = tuple(self.placements[name] for name in sorted(self.placements))
        record = Record(home=places.home.resolve(), placements=placements)
        used = {path for footprint in record.footprints() for path in footprint.shared}
        shared = originals.follow(draft, places, self.before.shared, used, self.had_ours)
        record = evolve(record, shared=shared, launcher=self._lay_launcher(record))
        self._write_config(record)
        made = {*self.before.folders, *_new_folders(draft.changes)}
        holding = {parent for path in _paths(record) for parent in draft.real(path).parents}
        record = evolve(record, folders=tuple(sorted(made & holding)))
        encoded = Node(record.encode(), mode=0o600) if placements else None
        draft.put(draft.real(record_path(places)), encoded)
        # A host must never find a command that is not there yet, or not there any more.
        changes = sorted(draft.changes, key=lambda change: bool(change.owner) != unwires)
        journal = Journal(tuple(changes), tuple(sorted(made)), unwires)
        return Plan(journal, record, self.failures, tuple(dict.fromkeys(self.notes)))

    def _lay(
        self, owner: Placement, old: Footprint, wires: Sequence[Wire], outdated: list[EditWire], reclaim: bool
    ) -> Footprint:
        others = (one for name, one in self.placements.items() if name != (owner.host, owner.folder))
        claimed = {file.path for one in others for file in one.wired.files}
        own = OwnFiles(self.draft, old.files, claimed, self.notes)
        # In this order, since a host may not start while its settings name a file that is missing.
        files = own.lay(wires)
        shared = SharedFiles(self.draft, old, self.had_ours, reclaim).lay(wires, outdated)
        own.lift_all_but(files)
        return evolve(shared, files=files)

    def _knowing_previous(self, host: str, folder: Path, wired: Footprint) -> Footprint:
        """Where the record was lost, the config still names the user's own status command."""
        command = self.scope.config.read(PreviousStatus).of(host, folder)
        keys = []
        for key in wired.keys:
            lost = command and key.status_command and key.replaced is None and key.path in self.had_ours
            theirs = {**key.value, "command": command} if isinstance(key.value, dict) else command
            keys.append(evolve(key, replaced=json.dumps(theirs)) if lost else key)
        return evolve(wired, keys=tuple(keys))

    def _lay_launcher(self, record: Record) -> Footprint:
        places = self.scope.places
        hosts = [host.info for host in self.plugins.hosts() if host.name in record.hosts]
        files = launcher_files(places, self.scope.env, hosts) if record.placements else {}
        own = OwnFiles(self.draft, self.before.launcher.files, files, self.notes)
        laid = own.lay([FileWire(path, content) for path, content in files.items()])
        own.lift_all_but(laid)
        target = self.draft.real(launcher_path(places))
        if files and (launcher := self.draft.read(target)) and not (launcher.mode or 0) & 0o100:
            self.draft.put(target, evolve(launcher, mode=0o755))
        return Footprint(laid)

    def _write_config(self, record: Record) -> None:
        kept = self.scope.config.read(PreviousStatus).previous_status
        managed = {*self.before.hosts, *record.hosts}
        commands = {name: command for name, command in kept.items() if name.partition(" ")[0] not in managed}
        folders = Counter(placement.host for placement in record.placements)
        for placement in record.placements:
            name = f"{placement.host} {placement.folder}" if folders[placement.host] > 1 else placement.host
            for key in placement.wired.keys:
                if key.status_command and (command := entries.replaced_command(key)):
                    commands[name] = command
        changes = {**self._config, **({"previous_status": commands or None} if commands != kept else {})}
        if changes and (content := edited_config(self.scope.places, **changes)):
            self.draft.edit(self.scope.config.path, lambda _: content)


def with_config(scope: Scope, changes: Mapping[str, object]) -> Scope:
    """The scope as it would be once those keys are set."""
    planned = copy.copy(scope)
    if changes and (content := edited_config(scope.places, **changes)):
        planned.config = Config(scope.config.path, json.loads(content))
    return planned


def _edits(wires: Sequence[Wire], footprint: Footprint) -> list[EditWire]:
    return [wire for wire in reversed(wires) if isinstance(wire, EditWire) and wire.path in footprint.edited]


def _paths(record: Record) -> set[Path]:
    footprints = (*record.footprints(), record.launcher)
    return {path for one in footprints for path in (*one.shared, *(file.path for file in one.files))}


def _new_folders(changes: Sequence[Change]) -> set[Path]:
    parents = {parent for change in changes if change.after for parent in change.path.parents}
    return {
        parent
        for parent in parents
        if parent.is_symlink() or parent.resolve() != parent or not parent.exists()
    }
