"""Show or set whose answer the work is waiting on."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.status.mode import Mode, ModeState, current_mode, set_mode


@click.command("mode")
@click.argument("name", required=False, type=click.Choice([mode.value for mode in Mode]))
@json_option
def command(name: str | None, as_json: bool) -> None:
    """Show or set whose answer the work in this worktree is waiting on. The status line's badge shows it.

    A mode that you set stays until you change it. One that the agent set ends with your next prompt.

    \b
    Example:
      tezgah mode product-thinker
    """
    visit = here.visit(dry=name is None)
    if name:
        set_mode(visit, ModeState(Mode(name)))
    mode = current_mode(visit).mode
    if as_json:
        print_json({"mode": mode, "badge": mode.badge})
    else:
        say(mode)
    if not visit.scope.governed:
        warn("unguarded here, so no badge shows it. `tezgah roots add .` changes that.")
