"""The conformance checks of a host's wires. Each one's docstring is its title."""

from __future__ import annotations

import json
import os
from pathlib import Path

from tezgah_core.install import installer
from tezgah_core.install.sites import Sites
from tezgah_core.runtime.launcher import MARKER
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.wires import EditWire, JsonItemWire
from tezgah_core.testing.trial import Trial, require


def only_describes(trial: Trial) -> None:
    """asks for wires inside the home, and writes nothing itself"""
    before, sites = _snapshot(trial), Sites(trial.stage.scope())
    wires = sites.wires(trial.host, sites.locate(trial.host))
    require(wires, "`wiring` returns no wire")
    require(_snapshot(trial) == before, "`wiring` wrote to the disk; only the core may")
    outside = [wire.path for wire in wires if not wire.path.is_relative_to(trial.stage.home)]
    require(not outside, f"{outside[:1]} is outside the home; take it from `site.env`")


def can_take_edits_back(trial: Trial) -> None:
    """can find and remove its entries in a file that others have changed"""
    sites = Sites(trial.stage.scope())
    for wire in sites.wires(trial.host, sites.locate(trial.host)):
        if isinstance(wire, JsonItemWire):
            marked = wire.marker and wire.marker in json.dumps(wire.value, ensure_ascii=False)
            require(marked, f"it cannot uninstall: an item for {wire.path.name} does not hold its marker")
        elif isinstance(wire, EditWire):
            applied = wire.apply(b"")
            require(wire.apply(applied) == applied, f"`apply` changes {wire.path.name} again the second time")
            left = wire.revert(applied)
            require(
                b"".join(left.split()) in (b"", b"[]", b"{}"),
                f"it cannot uninstall: `revert` leaves {left!r}",
            )


def installs_and_uninstalls(trial: Trial) -> None:
    """installs, changes nothing the second time, and uninstalls without a trace"""
    before, order = _snapshot(trial), installer.Order((trial.host.name,))
    result = installer.install(trial.stage.scope(), trial.plugins, order)
    require(not result.failures, f"the install failed: {result.failures.get(trial.host.name)}")
    installed = _snapshot(trial)
    _require_every_hook(trial, b"\n".join(installed.values()).decode(errors="replace"))
    installer.install(trial.stage.scope(), trial.plugins, order)
    require(_snapshot(trial) == installed, "a second install changed the files")
    result = installer.uninstall(trial.stage.scope(), trial.plugins)
    require(not result.failures, f"it cannot uninstall: {result.failures.get(trial.host.name)}")
    left = sorted(path.name for path, _ in _snapshot(trial).items() - before.items())
    require(not left, f"it cannot uninstall: {', '.join(left)} stayed")


def _require_every_hook(trial: Trial, written: str) -> None:
    for spec in (Spec.ARM, Spec.GATE, Spec.RECORD, Spec.STOP):
        called = f" {trial.host.name} {spec}" in written or "askTezgah" in written
        require(
            called and MARKER in written, f"no wire holds `site.commands[{spec}]` or the JavaScript client"
        )


def _snapshot(trial: Trial) -> dict[Path, bytes]:
    """The files of the home, but tezgah's own."""
    places = trial.stage.scope().places
    ours = (places.state, places.config, places.cache)
    paths = (path for path in trial.stage.home.rglob("*") if not any(map(path.is_relative_to, ours)))
    return {
        path: os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


CHECKS = (only_describes, can_take_edits_back, installs_and_uninstalls)
