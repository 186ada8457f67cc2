"""Compares the wiring on disk with the record, with what each host wants now, and with its settings."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.doctor.findings import REPAIR, Diagnosis, Level
from tezgah_core.install import entries, installer
from tezgah_core.install.detection import is_detected
from tezgah_core.install.draft import Change
from tezgah_core.install.plan import Plan
from tezgah_core.install.record import Placement, Record
from tezgah_core.install.sites import Sites
from tezgah_core.runtime.plugins import Host, PluginError, Plugins
from tezgah_core.settings.scope import Scope

_NAMED = 3


def examine_wiring(scope: Scope, plugins: Plugins, record: Record) -> Iterator[Diagnosis]:
    plan = installer.plan_install(scope, plugins, installer.Order())
    launcher = {file.path.resolve() for file in plan.record.launcher.files}
    if changes := [change for change in plan.changes if change.path in launcher]:
        yield Diagnosis(Level.FAULT, "", "drift", _described(changes), REPAIR)
    for name in record.hosts:
        yield from _drift(name, plan) if name in plugins.host_points else [_package_gone(name)]
    for host in plugins.hosts():
        placements = [one for one in record.placements if one.host == host.name]
        yield from _whereabouts(scope, host, placements)
        for placement in placements:
            yield from _settings(scope, host, placement, parses=host.name not in plan.failures)


def _package_gone(name: str) -> Diagnosis:
    fix = f"Add it again with `tezgah plugins add`, or run `tezgah uninstall --hosts {name}`."
    return Diagnosis(Level.FAULT, name, "plugin", "it is wired, but its package is gone.", fix)


def _drift(name: str, plan: Plan) -> Iterator[Diagnosis]:
    if name in plan.failures:
        yield Diagnosis(Level.FAULT, name, "drift", plan.failures[name], "Then run `tezgah doctor --fix`.")
        return
    changes = [change for change in plan.changes if change.owner == name]
    footprints = [one.wired for one in plan.record.placements if one.host == name]
    extras = {file.path.resolve() for one in footprints for file in one.files if not file.vital}
    # A manifest or the like holds no command, and still the hook is dead without it.
    prose = [change for change in changes if change.path in extras and change.path.suffix == ".md"]
    if essential := [change for change in changes if change not in prose]:
        yield Diagnosis(Level.FAULT, name, "drift", _described(essential), REPAIR)
    if prose:
        yield Diagnosis(Level.WARNING, name, "drift", _described(prose), REPAIR)
    if not changes:
        yield Diagnosis(Level.OK, name, "drift", "the wiring is as it was installed.")


def _described(changes: list[Change]) -> str:
    states = (f"{change.path} is {_state(change)}" for change in changes[:_NAMED])
    more = f", and {len(changes) - _NAMED} more files" if len(changes) > _NAMED else ""
    return f"drift: {'; '.join(states)}{more}."


def _state(change: Change) -> str:
    if change.before is None:
        return "missing"
    return "changed or out of date" if change.after else "left over"


def _whereabouts(scope: Scope, host: Host, placements: list[Placement]) -> Iterator[Diagnosis]:
    folder, fix = host.info.folder(scope.env), f"Run `tezgah install --hosts {host.name}`."
    if not placements and is_detected(host.info, scope.env):
        yield Diagnosis(Level.WARNING, host.name, "wired", "it is on this machine, but not wired.", fix)
    elif placements and folder.resolve() not in {placement.folder.resolve() for placement in placements}:
        message = f"started from this shell it reads {folder}, but it is wired in {placements[0].folder}."
        yield Diagnosis(Level.FAULT, host.name, "wired", message, fix)


def _settings(scope: Scope, host: Host, placement: Placement, *, parses: bool) -> Iterator[Diagnosis]:
    try:
        for finding in Sites(scope).diagnose(host, placement):
            yield Diagnosis(Level.FAULT, host.name, "settings", finding.problem, finding.fix)
    except PluginError as error:
        yield Diagnosis(Level.FAULT, host.name, "settings", str(error), "Report it to the plugin's author.")
    for key in placement.wired.keys if parses else ():
        document = key.path.read_bytes() if key.path.is_file() else b""
        if entries.is_set(document, key.key) and not entries.holds_key(document, key):
            message = f"drift: `{'.'.join(key.key)}` in {key.path} has been changed since the install."
            fix = f"To have tezgah's value again, run `tezgah install --hosts {host.name}`."
            yield Diagnosis(Level.WARNING, host.name, "drift", message, fix)
