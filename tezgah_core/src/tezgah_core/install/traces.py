"""Finds the wiring of an install whose record is lost, so that it can still be taken back."""

from __future__ import annotations

from attrs import evolve

from tezgah_core.install import entries
from tezgah_core.install.plan import Planner
from tezgah_core.install.record import Choices, Container, Footprint, Placement, SharedFile
from tezgah_core.runtime.launcher import MARKER
from tezgah_core.runtime.plugins import Host


def traces_of(planner: Planner, host: Host) -> list[Placement]:
    """What an install would record here, if a file of the host carries the marker."""
    trial = Planner(planner.scope, planner.plugins)
    found = trial.sites.locate(host)
    placement = evolve(found, choices=trial.sites.current(Choices(consent=True), (host.name,)))
    paths = {wire.path for wire in trial.sites.wires(host, placement)}
    if not any(MARKER.encode() in trial.draft.content(path) for path in paths if path.is_file()):
        return []
    trial.wire(placement, placement)
    laid = trial.placements[host.name, placement.folder]
    # Any other key may be the user's own choice.
    keys = tuple(
        key for key in laid.wired.keys if entries.mentions(key.value, MARKER) or entries.is_header(key)
    )
    second = tuple(wire.path for wire in trial.sites.follow_up(host, laid).wires)
    # Nothing says what a file was before, so one that ends up empty counts as made by tezgah.
    unknown = {*laid.wired.shared, *second} - {file.path for file in planner.before.shared}
    shared = (*planner.before.shared, *(SharedFile(path, False, "") for path in unknown))
    planner.before = evolve(planner.before, shared=shared)
    lists = ((item.path, item.key) for item in laid.wired.items)
    containers = {Container(path, key[: depth + 1]) for path, key in lists for depth in range(len(key))}
    wired = evolve(laid.wired, keys=keys, containers=tuple(containers))
    return [evolve(laid, wired=wired, followed_up=Footprint(edited=second))]
