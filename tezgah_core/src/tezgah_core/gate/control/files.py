"""Changes to tezgah's own files, and to the hosts' files that make them call it."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.changes import Change
from tezgah_core.gate.paths import real, real_parent, shown, within
from tezgah_core.settings.switches import known_switches
from tezgah_core.settings.team import NAME

_SETTINGS_SUFFIXES = (".json", ".jsonc", ".toml", ".yaml", ".yml")


def loosening_changes(case: GateCase) -> Iterator[str]:
    for change in case.changes:
        if what := _own_file(case, change) or _host_file(case, change):
            yield f"{shown(change.path, case.scope)} {what}"


def _reaches(case: GateCase, change: Change, guarded: Path) -> bool:
    """Deleting a whole home or project is a loss first of all, and `irreversible` asks about it."""
    if within(change.path, guarded):
        return True
    if not (change.removes and within(guarded, change.path)):
        return False
    places = case.scope.places
    general = (places.config.parent, places.state.parent, places.home / ".local", case.root)
    return change.moves or not any(within(real(folder), change.path) for folder in general)


def _own_file(case: GateCase, change: Change) -> str | None:
    path, places = change.path, case.scope.places
    if _reaches(case, change, real(places.config)):
        return "holds tezgah's switches and config"
    if _reaches(case, change, real(places.state)):
        return "holds tezgah's record and checkpoints"
    if path.name.lower() == NAME and (path.parent == case.root or os.path.exists(path.parent / ".git")):
        return "holds the team's rules for tezgah"
    if path.name.startswith(".no-"):
        rules = (rule.name for rule in case.visit.extensions.collect("rules"))
        if path.name.removeprefix(".no-") in (*known_switches(), *rules):
            return "is one of tezgah's marks"
    return "is part of tezgah's installed code" if _is_installed_code(case, change) else None


@cache
def _installation() -> tuple[Path, Path, Path]:
    """The libraries, the script, and the core's source, which an editable install keeps apart."""
    libraries, scripts = (real(Path(sysconfig.get_path(name))) for name in ("purelib", "scripts"))
    return libraries, scripts / "tezgah", real(Path(__file__)).parents[2]


def _is_installed_code(case: GateCase, change: Change) -> bool:
    libraries, script, source = _installation()
    path = change.path
    if within(path, libraries) and path != libraries:
        return "tezgah" in path.parts[len(libraries.parts)]
    if path in (script, real(case.scope.places.home) / ".local/bin/tezgah"):
        return True
    if change.removes and within(libraries, path) and within(path, real(Path(sys.prefix))):
        return True
    # Whoever works in a checkout of tezgah edits its source like any other.
    return within(path, source) and not within(source, case.root)


def _host_file(case: GateCase, change: Change) -> str | None:
    path = change.path
    if within(path, case.root) and path != case.root:
        inner = path.parts[len(case.root.parts) :]
        # Describing the hosts imports them all, which an edit of ordinary source need not pay for.
        if not (any(part.startswith(".") for part in inner) or path.suffix in _SETTINGS_SUFFIXES):
            return None
    for host in case.visit.extensions.descriptions():
        for guard in host.guards(case.env):
            named = {base / guard.path for base in (case.root, case.cwd)}
            for guarded in {resolve(name) for name in named for resolve in (real, real_parent)}:
                if not _reaches(case, change, guarded):
                    continue
                if not guard.keys:
                    return f"is how {host.title} calls tezgah"
                from tezgah_core.gate.control.settings import involved_key

                if key := involved_key(case, change, guarded, guard.keys):
                    return f"decides through `{key}` whether {host.title} calls tezgah"
    return None
