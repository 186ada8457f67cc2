"""Take tezgah's wiring out of the assistants."""

from __future__ import annotations

import shutil

import click
from attrs import evolve

from tezgah_core.cli import here
from tezgah_core.cli.output import say, yes_option
from tezgah_core.cli.wiring import named_hosts, on_terminal, show_plan, show_preview, show_result, shown
from tezgah_core.install import installer
from tezgah_core.install.detection import wired_hosts
from tezgah_core.runtime.plugins import installed


@click.command("uninstall")
@click.option("--hosts", multiple=True, metavar="A,B", help="Only these hosts.")
@click.option("--purge", is_flag=True, help="Also delete the config, ledger, checkpoints and backups.")
@click.option("--dry-run", is_flag=True, help="Show the plan and write nothing.")
@yes_option
def command(hosts: tuple[str, ...], purge: bool, dry_run: bool, yes: bool) -> None:
    """Take tezgah's wiring out of the assistants.

    A file that nobody else has changed comes back byte for byte; in any other, only tezgah's entries go.
    Each repository's .tezgah folder stays, even with --purge.

    \b
    Example:
      tezgah uninstall --hosts cursor --yes
    """
    if purge and hosts:
        raise click.UsageError("--purge deletes what all hosts share, so it cannot go with --hosts.")
    scope, plugins = here.scope(), installed()
    places, wired = scope.places, wired_hosts(scope.places)
    names = tuple(name if name in wired else plugins.host(name).name for name in named_hosts(hosts))
    data = (places.config, places.cache, places.state) if purge else ()
    plan = installer.plan_uninstall(scope, plugins, names)
    for folder in filter(lambda one: one.exists(), data):
        say(f"delete {shown(folder, scope)}/")
    if dry_run or not (yes or on_terminal()):
        show_preview(plan, scope)
        say("Nothing was written." + ("" if dry_run else " Add --yes to carry this out."))
        return
    show_plan(plan, scope)
    if not (plan.changes or purge or places.state.exists()):
        show_result(installer.Result(failures=plan.failures))
        return
    if not yes and (plan.changes or purge):
        click.confirm("Go ahead?", abort=True)
    result = installer.uninstall(scope, plugins, names)
    show_result(evolve(result, backups=()) if purge and not result.failures else result)
    for folder in data:
        # A link leads into the user's dotfiles, which are not ours to delete.
        if folder.is_symlink():
            folder.unlink()
        elif folder.exists():
            shutil.rmtree(folder)
    if purge:
        say("tezgah is unwired, and its data is deleted.")
    elif result.changes:
        say("Unwired. Your config, ledger and checkpoints are kept; `tezgah uninstall --purge` deletes them.")
