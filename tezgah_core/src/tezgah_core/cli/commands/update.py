"""Move to the newest or a named release, then rewire."""

from __future__ import annotations

import shlex
import subprocess
import sys

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say
from tezgah_core.evidence.redaction import redact
from tezgah_core.install import releases
from tezgah_core.install.detection import wired_hosts
from tezgah_core.install.notice import current_version
from tezgah_core.install.packages import Installer
from tezgah_core.runtime.control import stop_worker
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.config import update_config


@click.command("update")
@click.argument("version", required=False)
@click.option("--dry-run", is_flag=True, help="Show what would run, and change nothing.")
@click.option(
    "--notify/--no-notify",
    default=None,
    help="Only set whether the status line looks for a newer release once a day. It is off at first.",
)
def command(version: str | None, dry_run: bool, notify: bool | None) -> None:
    """Move to the newest or a named release, from where this copy came, then rewire.

    Added plugins stay. tezgah never does this on its own.

    \b
    Example:
      tezgah update 0.2.0 --dry-run
    """
    scope = here.scope()
    if notify is not None:
        if version or dry_run:
            raise click.UsageError("--notify and --no-notify go alone.")
        update_config(scope.places, update_check=notify)
        say(f"The daily check for a newer release is {'on' if notify else 'off'}.")
        return
    try:
        origin, current = releases.find_origin(scope.env), current_version()
    except releases.ManagedElsewhereError as error:
        if not dry_run or version:
            raise
        say(f"Nothing would run: {error}")
        return
    tags = origin.tags(scope.env)
    tag = _named(version, tags) if version else releases.newer_tag(tags, current)
    if tag is None and origin.is_git:
        say(redact(f"tezgah {current} is up to date: {origin.url} has no newer release tag."))
        return
    installer = Installer.find(scope.env)
    arguments = installer.renewing(list(origin.parts), origin.requirements(tag))
    say(redact(f"tezgah {current} -> {tag or 'the folder as it is now'}, from {origin.url}"))
    say(redact(f"  {shlex.join(installer.command('install', *arguments))}"))
    if dry_run:
        say("Nothing was changed.")
        return
    stop_worker(scope.places)
    wired = wired_hosts(scope.places)
    installer.run("install", *arguments)
    # The new code does the rewiring, so it needs a process of its own.
    rewire = [sys.executable, "-I", "-m", "tezgah_core.cli", "install", "--rewire", "--yes"]
    if wired and subprocess.run(rewire, check=False).returncode:
        raise TezgahError("the update is installed, but not every host was rewired. Run `tezgah doctor`.")
    say("Updated.")


def _named(version: str, tags: list[str]) -> str:
    known = releases.versions(tags)
    matching = (
        [version] if version in tags else [known[one] for one in releases.versions([version]) if one in known]
    )
    if not matching:
        newest = ", ".join(known[one] for one in sorted(known)[-10:]) or "none"
        raise TezgahError(f"there is no release {version!r} where this copy came from. Releases: {newest}.")
    return matching[0]
