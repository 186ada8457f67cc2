"""Switch files in the config folder, and `.no-*` marks in a repository."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from attrs import frozen

from tezgah_core.settings.scope import Scope
from tezgah_core.settings.trust import is_trusted


@frozen
class Switch:
    """`switches.toml` explains the fields."""

    name: str
    summary: str
    file: str
    also: Sequence[str] = ()
    opt_in: bool = False
    shared: bool = False

    @property
    def mark(self) -> str:
        return f".no-{self.name}"


@cache
def known_switches() -> dict[str, Switch]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Switch(name, **{"file": f"{name}-off", **row}) for name, row in table.items()}


@lru_cache(maxsize=256)
def switch_named(spelling: str) -> Switch:
    """Takes the short name, the file's or the mark's. A name outside the table is a rule's own switch."""
    name = spelling.removeprefix(".no-").removesuffix("-off")
    for switch in known_switches().values():
        if name in (
            switch.name,
            switch.file,
            switch.file.removesuffix(".off"),
            switch.mark[1:],
            *switch.also,
        ):
            return switch
    return Switch(name, f"the {name} rule", f"{name}-off")


def off_because(scope: Scope, name: str) -> str | None:
    """The file that turns it off here, or "opt-in" if it was never turned on."""
    switch = switch_named(name)
    present = scope.switches
    if switch.mark in present and (switch.shared or is_trusted(scope, scope.root / switch.mark)):
        return switch.mark
    if switch.opt_in:
        return None if switch.file in present else "opt-in"
    return switch.file if switch.file in present else None


def is_off(scope: Scope, name: str) -> bool:
    """`name` may be spelled `verify`, `verify-off` or `.no-verify`; the file and the mark both count."""
    return off_because(scope, name) is not None
