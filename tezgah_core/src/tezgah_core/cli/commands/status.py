"""Print the status line for a repository."""

from __future__ import annotations

from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.cli.standing import standing
from tezgah_core.status.legend import LEGEND


@click.command("status")
@click.argument("path", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--legend", is_flag=True, help="Explain each part of the line.")
@click.option("--color/--no-color", default=None, help="Draw colour even on a pipe, or never.")
@json_option
def command(path: Path | None, legend: bool, color: bool | None, as_json: bool) -> None:
    """Print the status line for PATH, or for this folder.

    The marks are those of the repository's latest session, or of the one named in TEZGAH_SESSION.

    \b
    Example:
      tezgah status ~/Projects/shop --json
    """
    if legend:
        if as_json:
            print_json({"legend": LEGEND})
        else:
            say(LEGEND)
        return
    facts, line = standing(here.visit(path, dry=True))
    if as_json:
        print_json(facts)
        return
    click.echo(line, color=color)
    for problem in facts.problems:
        warn(problem)
