"""Turn a rule or a switch on."""

from __future__ import annotations

import click

from tezgah_core.cli.switching import complete_name, repo_option, turn


@click.command("on")
@click.argument("name", shell_complete=complete_name)
@repo_option
def command(name: str, repo: bool) -> None:
    """Turn a rule or a switch on.

    It takes effect on the next call, in every session.

    \b
    Example:
      tezgah on verify
    """
    turn(name, on=True, repo=repo)
