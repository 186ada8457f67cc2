"""Shows plans and results of the installer, for every command that changes what is wired."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import printable, say, warn
from tezgah_core.evidence.redaction import redact
from tezgah_core.install import installer
from tezgah_core.install.draft import Change
from tezgah_core.install.installer import Result
from tezgah_core.install.plan import Plan
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import MisuseError, TezgahError
from tezgah_core.settings.scope import Scope

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_BULK = ("skills", "agents", "replies")
_LISTED_SINGLY = 4
_LINE_LIMIT = 400


def rewire() -> None:
    """Brings the wired hosts in line with the config, and says what changed. Before an install, silent."""
    result = installer.rewire(here.scope(), installed())
    if hosts := sorted({change.owner for change in result.changes if change.owner}):
        say(f"Rewired {', '.join(hosts)}. Restart their open sessions.")
    show_result(result)


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def host_names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.lower() for value in values for name in value.replace(",", " ").split()))


def named_hosts(values: Sequence[str]) -> tuple[str, ...]:
    """From `--hosts`. No names mean every host, which an unset variable in a script must not."""
    if values and not host_names(values):
        raise MisuseError("--hosts is empty. Name a host, or leave the option out.")
    return host_names(values)


def shown(path: Path, scope: Scope) -> str:
    home = next(
        (home for home in (scope.places.home, scope.places.home.resolve()) if home in path.parents), None
    )
    return f"~/{path.relative_to(home).as_posix()}" if home else str(path)


def show_plan(plan: Plan, scope: Scope) -> None:
    """The user's files as diffs; tezgah's own by name."""
    state = scope.places.state.resolve()
    visible = [one for one in plan.changes if not one.path.is_relative_to(state / "install")]
    for owner in sorted({change.owner for change in visible}, key=lambda name: (not name, name)):
        click.secho(printable(owner or "tezgah"), bold=True)
        changes = [change for change in visible if change.owner == owner]
        for line in _own_files([change for change in changes if not _has_diff(change)], scope):
            say(f"  {line}")
        for change in filter(_has_diff, changes):
            say(f"  {_verb(change)} {shown(change.path, scope)}")
            for line in _diff(change):
                click.secho(f"    {printable(line[:_LINE_LIMIT], keep=chr(9))}", fg=_COLOURS.get(line[:1]))
    if not visible and not plan.failures:
        say("Nothing to change.")


def show_result(result: Result) -> None:
    """Raises if a host failed."""
    for note in result.notes:
        say(f"Note: {note}")
    for host, finding in result.findings:
        warn(f"{host}: {finding.problem} {finding.fix}")
    for folder in result.backups:
        say(f"Backups are in {folder}")
    if result.failures:
        lines = (f"{host} is left as it was: {cause}" for host, cause in result.failures.items())
        raise TezgahError("\n".join(lines))


def show_preview(plan: Plan, scope: Scope) -> None:
    """A plan that is not going to be carried out. Raises if a host would fail."""
    show_plan(plan, scope)
    show_result(Result(failures=plan.failures, notes=plan.notes))


def _has_diff(change: Change) -> bool:
    return change.precious and change.after is not None


def _verb(change: Change) -> str:
    if change.after is None:
        return "back up and remove" if change.precious else "remove"
    return "change" if change.before else "create"


def _own_files(changes: Sequence[Change], scope: Scope) -> Iterator[str]:
    """Many files under one folder make one line."""
    groups: dict[tuple[str, Path], list[Path]] = {}
    for change in changes:
        bulk = next((folder for folder in change.path.parents[:4] if folder.name in _BULK), change.path)
        groups.setdefault((_verb(change), bulk), []).append(change.path)
    for (verb, folder), paths in groups.items():
        if len(paths) > _LISTED_SINGLY:
            yield f"{verb} {len(paths)} files in {shown(folder, scope)}/"
        else:
            yield from (f"{verb} {shown(path, scope)}" for path in paths)


def _diff(change: Change) -> Iterator[str]:
    before, after = (
        (side.content if side else b"").decode(errors="replace").splitlines()
        for side in (change.before, change.after)
    )
    # A settings file may hold a key, and a plan ends up in logs.
    return map(redact, list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:])
