"""Accept this repository's tezgah.toml, marks and workspace."""

from __future__ import annotations

from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say, warn
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import switch_named
from tezgah_core.settings.team import NAME, is_inside, written_team
from tezgah_core.settings.trust import distrust, trust
from tezgah_core.workspace.store import distrust_workspace, location, trust_workspace


@click.command("trust")
@click.option("--revoke", is_flag=True, help="Take it all back.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def command(revoke: bool) -> None:
    """Accept this repository's tezgah.toml, its rule files, its .no-* marks and its .tezgah folder.

    Read them first: they can then instruct your assistant and loosen the gate. A file that changes
    afterwards waits to be accepted again.

    \b
    Example:
      tezgah trust
    """
    scope = here.scope()
    files, workspace = _files(scope), location(scope)
    if not (files or workspace.is_dir()):
        raise TezgahError(f"{scope.root} has no {NAME}, mark or .tezgah to trust. `tezgah init` drafts one.")
    for path, meaning in files.items():
        (distrust if revoke else trust)(scope, path)
        say(f"{'no longer trusted' if revoke else 'trusted'}: {path.relative_to(scope.root)} ({meaning})")
    if workspace.is_dir():
        (distrust_workspace if revoke else trust_workspace)(scope)
        say(f"{'no longer trusted' if revoke else 'trusted'}: {workspace.name} (plans, lessons, research)")


def _files(scope: Scope) -> dict[Path, str]:
    found = {}
    if team := written_team(scope.root / NAME):
        for problem in team.problems:
            warn(problem)
        stance = f", attribution {team.attribution.stance}" if team.attribution else ""
        found[scope.root / NAME] = (
            f"checks: {', '.join(check.command for check in team.checks) or 'none'}{stance}"
        )
        found |= {
            file: "a rule" for file in team.rule_files if file.is_file() and is_inside(file, scope.root)
        }
    for mark in sorted(scope.root.glob(".no-*")):
        found[mark] = f"turns off {switch_named(mark.name).summary}"
    return found
