"""What `tezgah on` and `tezgah off` share."""

from __future__ import annotations

import difflib
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say
from tezgah_core.contract.listing import rule_rows
from tezgah_core.gate.decision import ALWAYS_ON, rule_off_because
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import Switch, known_switches, off_because, switch_named
from tezgah_core.settings.trust import distrust, trust

repo_option = click.option("--repo", is_flag=True, help="Only in this repository, by a .no-NAME mark.")


def _names(scope: Scope) -> list[str]:
    gate_rules = {rule.name for rule in installed().collect("rules")} - {ALWAYS_ON}
    return sorted(
        {*known_switches(), *gate_rules, *(switch_named(row.name).name for row in rule_rows(scope))}
    )


def complete_name(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in _names(here.scope()) if name.startswith(typed)]


def turn(name: str, *, on: bool, repo: bool) -> None:
    scope = here.scope()
    switch = _find(scope, name)
    if repo:
        _set_mark(scope, switch, present=not on)
    else:
        _set_file(scope.places.config / switch.file, present=on == switch.opt_in)
    if on and (cause := _still_off(here.scope(), switch)):
        say(f"{switch.name} is still off here ({cause}). {_remedy(cause)}")
    else:
        say(f"{switch.name} is {'on' if on else 'off'} {'here' if repo else 'everywhere'}: {switch.summary}.")
    if switch.name in ("attribution", "agents"):
        say("Run `tezgah install` to bring the hosts' own files in line.")


def _still_off(scope: Scope, switch: Switch) -> str | None:
    """A wider switch, or the profile, may hold it off."""
    causes = [
        rule_off_because(scope, rule) for rule in installed().collect("rules") if rule.name == switch.name
    ]
    causes += (row.off_because for row in rule_rows(scope) if switch_named(row.name).name == switch.name)
    return off_because(scope, switch.name) or next(filter(None, causes), None)


def _remedy(cause: str) -> str:
    if cause == "profile guard":
        return "`tezgah profile full` lifts that."
    if " " in cause or cause == "opt-in":
        return "`tezgah rules` shows every rule's state."
    return f"`tezgah on {switch_named(cause).name}{' --repo' * cause.startswith('.no-')}` lifts that."


def _find(scope: Scope, name: str) -> Switch:
    switch, names = switch_named(name.strip().lower()), _names(scope)
    if switch.name == ALWAYS_ON:
        raise TezgahError(
            "the control rule has no switch of its own. `tezgah off gate` turns off every rule."
        )
    if switch.name not in names:
        guess = "".join(f" Did you mean `{near}`?" for near in difflib.get_close_matches(name, names, 1))
        raise TezgahError(f"there is no switch or rule named {name!r}.{guess} `tezgah rules` lists them.")
    return switch


def _set_file(path: Path, *, present: bool) -> None:
    if not present:
        path.unlink(missing_ok=True)
    elif not path.exists():
        # A clone may have come with a dangling link in this place.
        path.unlink(missing_ok=True)
        write_atomically(path, b"")


def _set_mark(scope: Scope, switch: Switch, *, present: bool) -> None:
    if not scope.worktree:
        raise TezgahError(f"{scope.cwd} is in no git repository. Leave out --repo, or change to one.")
    mark = scope.root / switch.mark
    _set_file(mark, present=present)
    if present:
        trust(scope, mark)
    else:
        distrust(scope, mark)
