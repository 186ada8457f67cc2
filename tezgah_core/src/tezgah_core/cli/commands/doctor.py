"""Check that every wired host really reaches tezgah."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, printable, say, warn
from tezgah_core.doctor import housekeeping
from tezgah_core.doctor.examination import examine
from tezgah_core.doctor.findings import Diagnosis, Level
from tezgah_core.install import installer
from tezgah_core.runtime.plugins import installed

_COLOURS = {Level.OK: "green", Level.WARNING: "yellow", Level.FAULT: "red"}


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Restore tezgah's own wiring. Your settings are not changed.")
@click.option("--clean", is_flag=True, help="Delete old ledger entries, checkpoint stores and backups.")
@click.option(
    "--retention-days", type=click.IntRange(1), default=30, show_default=True, help="What --clean keeps."
)
@click.option(
    "--prune-sessions", type=click.IntRange(1), metavar="DAYS", help="Delete a host's idle sessions."
)
@click.option("--dry-run", is_flag=True, help="Say what those three would do, and change nothing.")
@json_option
def command(
    fix: bool, clean: bool, retention_days: int, prune_sessions: int | None, dry_run: bool, as_json: bool
) -> None:
    """Check that every wired host really reaches tezgah. Exits 1 on a fault.

    It runs each wired command on a probe, and looks at drift, trust, settings that turn hooks off, and when
    each host last called. With only --clean or --prune-sessions, it does just that.

    \b
    Example:
      tezgah doctor --fix
    """
    scope, plugins = here.scope(), installed()
    done = _repair(dry_run) if fix else []
    removing = [
        *(housekeeping.clean(scope, plugins, retention_days, dry=dry_run) if clean else ()),
        *(housekeeping.prune_sessions(scope, plugins, prune_sessions, dry=dry_run) if prune_sessions else ()),
    ]
    done += [f"{'Would remove' if dry_run else 'Removed'} {what}." for what in removing]
    examining = fix or not (clean or prune_sessions)
    if examining and sys.stderr.isatty():
        warn("Trying each hook...")
    found = sorted(examine(here.scope(), plugins), key=lambda one: one.host) if examining else []
    faults, usage = sum(one.level is Level.FAULT for one in found), housekeeping.disk_use(scope, plugins)
    if as_json:
        print_json({"ok": not faults, "findings": found, "done": done, "disk": usage})
    else:
        for line in done:
            say(line)
        _show(found)
        say(
            f"Disk: {', '.join(f'{one.name} {one.bytes / 1e6:.1f} MB' for one in usage) or 'nothing stored'}."
        )
        if examining:
            say(f"{faults} fault{'s' * (faults != 1)}." if faults else "No faults.")
    sys.exit(1 if faults else 0)


def _repair(dry_run: bool) -> list[str]:
    """What it cannot mend, the examination names."""
    scope, plugins = here.scope(), installed()
    result = (
        installer.plan_install(scope, plugins, installer.Order())
        if dry_run
        else installer.rewire(scope, plugins)
    )
    bookkeeping = scope.places.state.resolve() / "install"
    paths = [change.path for change in result.changes if not change.path.is_relative_to(bookkeeping)]
    return [f"{'Would restore' if dry_run else 'Restored'} {path}" for path in paths]


def _show(found: Sequence[Diagnosis]) -> None:
    width = max((len(one.host or "tezgah") for one in found), default=0)
    for one in found:
        level = click.style(f"{one.level:<7}", fg=_COLOURS[one.level])
        click.echo(f"{level}  {printable(one.host or 'tezgah'):<{width}}  {printable(one.message)}")
        if one.fix:
            say(f"{'':<{width + 11}}fix: {one.fix}")
