"""Add, remove or list plugins in tezgah's own environment."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import click
from packaging.utils import canonicalize_name

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.cli.wiring import show_result
from tezgah_core.install import installer, packages
from tezgah_core.install.detection import wired_hosts
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import TezgahError


@click.group("plugins")
def command() -> None:
    """Add, remove or list plugins in tezgah's own environment. A plugin runs with your rights.

    \b
    Example:
      tezgah plugins add ./tezgah_hosts_acme
    """


@command.command("list")
@json_option
def list_plugins(as_json: bool) -> None:
    """List the packages that extend tezgah.

    \b
    Example:
      tezgah plugins list
    """
    found = packages.extensions()
    if as_json:
        print_json(found)
    else:
        rows = (
            (one.name, one.version, ", ".join(one.hosts) or "-", ", ".join(one.plugins) or "-")
            for one in found
        )
        print_table(("name", "version", "hosts", "plugins"), rows)
    installed().hosts()
    for problem in installed().problems.values():
        warn(problem)


@command.command()
@click.argument("source")
@click.option("--editable", "-e", is_flag=True, help="Run it from its folder, so that edits apply at once.")
def add(source: str, editable: bool) -> None:
    """Install a plugin from a folder, wheel or git URL, against the core that is installed.

    \b
    Example:
      tezgah plugins add ./tezgah_hosts_acme
    """
    if Path(source).exists():
        source = str(Path(source).resolve())
    elif source.startswith(("-", ".", "/", "~")):
        raise TezgahError(f"{source} does not exist. Give a folder, a wheel or a git URL.")
    package = packages.add(packages.Installer.find(here.scope().env), source, editable=editable)
    # This process listed its plugins before that one came.
    trial = [sys.executable, "-I", "-m", "tezgah_core.cli", "plugins", "list"]
    problems = subprocess.run(trial, capture_output=True, text=True, check=False).stderr.splitlines()
    names = tuple(
        f"{kind} {name} " for kind in ("plugin", "host") for name in (*package.hosts, *package.plugins)
    )
    if own := [problem for problem in problems if problem.startswith(names)]:
        raise TezgahError(f"{package.name} is installed, but {' '.join(own)}")
    say(f"Added {package.name} {package.version}.")
    if package.hosts:
        say(f"To wire it: tezgah install --hosts {','.join(package.hosts)}")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Unwire a plugin's hosts, then uninstall it. NAME is the package's or a host's.

    \b
    Example:
      tezgah plugins remove acme
    """
    scope, found = here.scope(), packages.extensions()
    named = (
        one for one in found if one.name == canonicalize_name(name) or name in (*one.hosts, *one.plugins)
    )
    if not (package := next(named, None)):
        known = ", ".join(one.name for one in found) or "none"
        raise TezgahError(f"there is no plugin named {name!r}. Installed: {known}.")
    tool = packages.Installer.find(scope.env)
    if wired := tuple(wired_hosts(scope.places).intersection(package.hosts)):
        show_result(installer.uninstall(scope, installed(), wired))
    tool.run("uninstall", package.name)
    say(f"Removed {package.name}.")
