"""List or change the folders that tezgah guards."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.install.roots import describe_roots, parse_roots, root_remarks, same_root
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.config import update_config
from tezgah_core.settings.roots import configured_roots


@click.group("roots")
def command() -> None:
    """List or change the folders that tezgah guards. Outside them it is silent.

    \b
    Example:
      tezgah roots add ~/work
    """


@command.command("list")
@json_option
def list_roots(as_json: bool) -> None:
    """List the roots. A * stands for every repository.

    \b
    Example:
      tezgah roots list
    """
    scope = here.scope()
    roots = configured_roots(scope.env, scope.config)
    if as_json:
        print_json(roots)
    else:
        say("\n".join(roots))
    for remark in (*scope.config.problems, *root_remarks(scope)):
        warn(remark)


@command.command()
@click.argument("folders", nargs=-1, required=True)
def add(folders: tuple[str, ...]) -> None:
    """Guard these folders too, from the next call on. '*' is every repository.

    \b
    Example:
      tezgah roots add .
    """
    scope = here.scope()
    roots = configured_roots({}, scope.config)
    for root in parse_roots(folders, scope):
        if not any(same_root(root, known, scope) for known in roots):
            roots.append(root)
    _store(roots)


@command.command()
@click.argument("folders", nargs=-1, required=True)
def remove(folders: tuple[str, ...]) -> None:
    """Stop guarding these folders. A session that began there stays guarded until it ends.

    \b
    Example:
      tezgah roots remove ~/Projects
    """
    scope = here.scope()
    roots = configured_roots({}, scope.config)
    for folder in folders:
        for root in [folder] if folder in roots else parse_roots([folder], scope):
            kept = [known for known in roots if not same_root(root, known, scope)]
            if kept == roots:
                raise TezgahError(f"{root} is not a root. The roots are: {', '.join(roots) or 'none'}.")
            roots = kept
    _store(roots)


def _store(roots: list[str]) -> None:
    update_config(here.scope().places, roots=roots)
    scope = here.scope()
    say(f"Guarding: {describe_roots(scope)}.")
    for remark in root_remarks(scope):
        warn(remark)
