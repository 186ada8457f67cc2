"""Show what the last call changed, or all that changed since a checkpoint."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, printable, warn
from tezgah_core.evidence.checkpoints.diffs import FileDiff, file_diff, visible_changes
from tezgah_core.evidence.checkpoints.history import History
from tezgah_core.evidence.checkpoints.overview import last_changes

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command("diff")
@click.argument("checkpoint", metavar="[ID]", type=click.IntRange(1), required=False)
@json_option
def command(checkpoint: int | None, as_json: bool) -> None:
    """Show what the last call changed, or all that changed since checkpoint ID.

    Secrets are redacted, and an ignored file's content is never printed.

    \b
    Example:
      tezgah diff
      tezgah diff 12
    """
    visit = here.visit(dry=True)
    history = History.of(visit)
    for notice in visit.notices:
        warn(notice)
    if checkpoint:
        history.require(checkpoint)
        changes = visible_changes(visit.scope, history.store, checkpoint, history.now.id)
    else:
        changes = last_changes(history)
    diffs = (file_diff(visit.scope, history.store, change) for change in changes)
    if as_json:
        print_json(list(diffs))
        return
    if not changes:
        warn("No changes.")
    for diff in diffs:
        _print(diff)


def _print(diff: FileDiff) -> None:
    name = printable(diff.path)
    old = "/dev/null" if diff.status == "added" else f"a/{name}"
    new = "/dev/null" if diff.status == "deleted" else f"b/{name}"
    click.secho(f"--- {old}\n+++ {new}", bold=True)
    if diff.note:
        click.echo(f"({diff.note})")
    for line in diff.patch.split("\n")[:-1]:
        click.secho(printable(line, keep="\t"), fg=_COLOURS.get(line[:1]))
