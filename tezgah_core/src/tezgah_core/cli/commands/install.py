"""Wire tezgah into the assistants on this machine."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say, yes_option
from tezgah_core.cli.wiring import host_names, show_plan, show_preview, show_result
from tezgah_core.install import installer
from tezgah_core.runtime.plugins import installed


@click.command("install")
@click.option("--hosts", multiple=True)
@click.option("--roots", multiple=True)
@click.option("--dry-run", is_flag=True)
@yes_option
def command(hosts: tuple[str, ...], roots: tuple[str, ...], dry_run: bool, yes: bool) -> None:
    """Wire tezgah into the assistants on this machine."""
    scope, plugins = here.scope(), installed()
    names = tuple(plugins.host(name).name for name in host_names(hosts))
    order = installer.Order(names, {"roots": list(roots)} if roots else {}, consent=yes)
    plan = installer.plan_install(scope, plugins, order)
    if dry_run or not yes:
        return show_preview(plan, scope)
    show_plan(plan, scope)
    show_result(installer.install(scope, plugins, order))
    return say("Done.")
