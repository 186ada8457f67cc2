"""List this worktree's checkpoints, each with the call that followed it."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.moments import clock, iso
from tezgah_core.cli.output import json_option, print_json, print_table, warn
from tezgah_core.evidence.checkpoints.history import History
from tezgah_core.evidence.checkpoints.overview import Listed, overview
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.sdk.codec import unstructure

_PATHS_SHOWN = 3


@click.command("checkpoints")
@click.option("--limit", "-n", type=click.IntRange(1), default=30, show_default=True, help="The newest N.")
@json_option
def command(limit: int, as_json: bool) -> None:
    """List this worktree's checkpoints, each with the call that followed it. The last is the tree as it is.

    \b
    Example:
      tezgah checkpoints
      tezgah checkpoints --limit 200 --json
    """
    visit = here.visit(dry=True)
    rows = overview(History.of(visit), limit) if Store.existing(visit.scope) else []
    for notice in visit.notices:
        warn(notice)
    if as_json:
        print_json([{**unstructure(row), "time": iso(row.time)} for row in rows])
    elif rows:
        cells = ((row.id, clock(row.time), _changed(row), _followed_by(row, rows[-1])) for row in rows)
        print_table(("id", "time", "then changed", "followed by"), cells)
        for name in rows[-1].not_saved:
            warn(f"not saved: {name}")
    else:
        warn("No checkpoints here yet. The first is taken when an assistant works in this folder.")


def _changed(row: Listed) -> str:
    more = len(row.changed) - _PATHS_SHOWN
    return ", ".join(row.changed[:_PATHS_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _followed_by(row: Listed, last: Listed) -> str:
    return row.call or ("(now)" if row is last else "(a change outside any call)" if row.changed else "")
