"""Draft a tezgah.toml from what this repository has."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say
from tezgah_core.gate.team_draft import draft_team_file
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.team import NAME
from tezgah_core.settings.trust import trust


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Print the draft and write nothing.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def command(dry_run: bool) -> None:
    """Draft a tezgah.toml, the team's policy, from what this repository has. It never replaces one.

    \b
    Example:
      tezgah init
    """
    visit = here.visit(dry=True)
    path = visit.root / NAME
    if not visit.scope.worktree:
        raise TezgahError(f"{visit.cwd} is in no git repository. Change to one, or run `git init`.")
    text = draft_team_file(visit)
    if dry_run:
        say(text.rstrip())
        return
    if path.exists() or path.is_symlink():
        raise TezgahError(f"{path} exists. Edit it, or see a fresh draft with `tezgah init --dry-run`.")
    write_atomically(path, text.encode())
    trust(visit.scope, path)
    say(f"{text}\nWrote {path}. Commit it to share it. After an edit, run `tezgah trust`.")
