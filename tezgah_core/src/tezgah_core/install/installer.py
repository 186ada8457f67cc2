"""Install, rewire and uninstall: each is a plan that can be shown first, and then carried out."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve, field, frozen

from tezgah_core.install import adoption, journal
from tezgah_core.install.detection import record_path
from tezgah_core.install.draft import Change
from tezgah_core.install.plan import Plan, Planner
from tezgah_core.install.record import Placement, Record
from tezgah_core.install.sites import Sites, has_follow_up
from tezgah_core.install.traces import traces_of
from tezgah_core.runtime.control import stop_worker
from tezgah_core.runtime.launcher import launcher_path
from tezgah_core.runtime.plugins import Plugins
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.wires import Finding
from tezgah_core.settings.scope import Scope


@frozen
class Order:
    """`hosts` are wired beside those that already are; with none, the order only brings those up to date.

    `config` holds the keys of config.json to set. `status_line` and `consent` apply to `hosts`, and None
    keeps the earlier answer.
    """

    hosts: tuple[str, ...] = ()
    config: Mapping[str, object] = field(factory=dict)
    status_line: bool | None = None
    consent: bool | None = None
    adopt: bool = False


@frozen
class Result:
    """`findings` are what still keeps a host from calling tezgah, by host."""

    record: Record = field(factory=Record)
    changes: tuple[Change, ...] = ()
    failures: Mapping[str, str] = field(factory=dict)
    notes: tuple[str, ...] = ()
    findings: tuple[tuple[str, Finding], ...] = ()
    backups: tuple[Path, ...] = ()


def plan_install(scope: Scope, plugins: Plugins, order: Order) -> Plan:
    planner = Planner(scope, plugins, order.config)
    asked = _locate(planner, order)
    # What a host wants depends on which others are wired, so one that fails must not be counted on.
    plan = _plan_wiring(planner, order, asked)
    unwired = set(plan.failures) - set(plan.record.hosts)
    if unwired and set(plan.record.hosts):
        rest = {name: one for name, one in asked.items() if one.host not in unwired}
        again = _plan_wiring(Planner(scope, plugins, order.config), order, rest)
        return evolve(again, failures={**plan.failures, **again.failures})
    return plan


def plan_uninstall(scope: Scope, plugins: Plugins, hosts: tuple[str, ...] = ()) -> Plan:
    """With no `hosts`, all of them."""
    planner = Planner(scope, plugins)
    leaving = [one for one in planner.placements.values() if not hosts or one.host in hosts]
    for host in plugins.hosts():
        if host.name not in planner.before.hosts and (not hosts or host.name in hosts):
            with suppress(TezgahError):
                leaving += traces_of(planner, host)
    for placement in leaving:
        planner.attempt(placement.host, partial(planner.unwire, placement))
    staying = tuple(sorted({one.host for one in planner.placements.values()}))
    for placement in list(planner.placements.values()):
        if placement not in leaving:
            _refresh(planner, placement, placement, staying)
    return planner.finish(unwires=True)


def install(scope: Scope, plugins: Plugins, order: Order) -> Result:
    """Writes the wires, then asks each host for its second phase, and for what else stands in its way."""
    with journal.exclusively(scope.places) as recovered:
        first = _carry_out(scope, lambda now: plan_install(now, plugins, order), recovered)
        findings: list[tuple[str, Finding]] = []
        second = _carry_out(scope, lambda now: _plan_follow_up(now, plugins, first, findings), False)
    troubled, sites = {*first.failures, *(host for host, _ in findings)}, Sites(Scope(scope.cwd, scope.env))
    for placement in second.record.placements:
        if placement.host in order.hosts and placement.host not in troubled:
            with suppress(TezgahError):
                findings += [
                    (placement.host, one) for one in sites.diagnose(plugins.host(placement.host), placement)
                ]
    return Result(
        second.record,
        first.changes + second.changes,
        first.failures,
        first.notes + second.notes,
        tuple(dict.fromkeys(findings)),
        first.backups + second.backups,
    )


def rewire(scope: Scope, plugins: Plugins) -> Result:
    """For a command that changed what hosts are given. Before the first install it does nothing."""
    pending = record_path(scope.places).exists() or journal.journal_path(scope.places).exists()
    return install(scope, plugins, Order()) if pending else Result()


def uninstall(scope: Scope, plugins: Plugins, hosts: tuple[str, ...] = ()) -> Result:
    with journal.exclusively(scope.places) as recovered:
        result = _carry_out(scope, lambda now: plan_uninstall(now, plugins, hosts), recovered)
    if not result.record.placements:
        stop_worker(scope.places)
        shutil.rmtree(launcher_path(scope.places).parent, ignore_errors=True)
    return result


def _carry_out(scope: Scope, planning: Callable[[Scope], Plan], recovered: bool) -> Result:
    # Anew, because an earlier step may have changed the config.
    plan = planning(Scope(scope.cwd, scope.env))
    backups = journal.commit(scope.places, plan.journal)
    notes = ("An earlier run was interrupted, and has been settled.",) * recovered + plan.notes
    return Result(plan.record, plan.journal.changes, plan.failures, notes, (), (backups,) if backups else ())


def _locate(planner: Planner, order: Order) -> dict[tuple[str, Path], Placement]:
    asked: dict[tuple[str, Path], Placement] = {}

    def locate(name: str) -> None:
        found = planner.sites.locate(planner.plugins.host(name))
        old = planner.placements.get((name, found.folder), found)
        choices = evolve(
            old.choices,
            status_line=old.choices.status_line if order.status_line is None else order.status_line,
            consent=old.choices.consent if order.consent is None else order.consent,
        )
        asked[name, found.folder] = evolve(old, variables=found.variables, choices=choices)

    for name in order.hosts:
        planner.attempt(name, partial(locate, name))
    return asked


def _plan_wiring(planner: Planner, order: Order, asked: Mapping[tuple[str, Path], Placement]) -> Plan:
    wanted = {**planner.placements, **asked}
    hosts = tuple(sorted({host for host, _ in wanted}))
    for name, placement in sorted(wanted.items()):
        old = planner.placements.get(name, placement)
        _refresh(planner, old, placement, hosts, reclaim=name in asked, adopt=order.adopt and name in asked)
    return planner.finish()


def _refresh(
    planner: Planner,
    old: Placement,
    new: Placement,
    hosts: tuple[str, ...],
    *,
    reclaim: bool = False,
    adopt: bool = False,
) -> None:
    def step() -> None:
        current = evolve(new, choices=planner.sites.current(new.choices, hosts))
        if adopt:
            adoption.move_aside(planner, new.folder)
        planner.wire(old, current, reclaim=reclaim)

    if new.host in planner.plugins.host_points:
        planner.attempt(new.host, step)
    else:
        planner.notes.append(
            f"{new.host} is wired, but its package is gone. Run `tezgah uninstall --hosts {new.host}`."
        )


def _plan_follow_up(
    scope: Scope, plugins: Plugins, first: Result, findings: list[tuple[str, Finding]]
) -> Plan:
    planner = Planner(scope, plugins)

    def step(placement: Placement) -> None:
        host = plugins.host(placement.host)
        if has_follow_up(host):
            follow_up = planner.sites.follow_up(host, placement)
            findings.extend((host.name, finding) for finding in follow_up.findings)
            planner.follow_up(placement, follow_up.wires)

    for placement in list(planner.placements.values()):
        if placement.host not in first.failures and placement.host in plugins.host_points:
            planner.attempt(placement.host, partial(step, placement))
    # The first phase stands, so this is no failure of the install.
    findings.extend(
        (host, Finding(cause, "Run `tezgah install` again.")) for host, cause in planner.failures.items()
    )
    return planner.finish()
