"""Turn a rule or a switch off."""

from __future__ import annotations

import click

from tezgah_core.cli.switching import complete_name, repo_option, turn


@click.command("off")
@click.argument("name", shell_complete=complete_name)
@repo_option
def command(name: str, repo: bool) -> None:
    """Turn a rule or a switch off.

    Its text and its enforcement go together, from the next call on. `tezgah rules` lists the names.

    \b
    Example:
      tezgah off loop
      tezgah off graph --repo
    """
    turn(name, on=False, repo=repo)
