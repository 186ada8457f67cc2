"""Whether each part of the contract is on, off, or without its tool. Nothing here starts a process."""

from __future__ import annotations

import os
from enum import StrEnum

from attrs import field, frozen

from tezgah_core.sdk.native import Environment
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off

SWITCHES = {
    "pony": "ponytail",
    "exec": "exec-mode",
    "adhd": "adhd",
    "consult": "consult",
    "research": "research",
    "graph": "graph",
    "orch": "orchestrate",
    "judge": "judge",
}
"""Each feature, in the status line's order, with the switch that turns it off."""

_PROGRAMS = {"research": "orx", "graph": "codegraph"}
_SUFFIXES = (".exe", ".cmd") if os.name == "nt" else ("",)


class Availability(StrEnum):
    ON = "on"
    OFF = "off"
    MISSING = "missing"
    """It is switched on, but its program is not installed or no provider for it is enabled."""


@frozen
class Endpoint:
    """An OpenAI-compatible address that the user added. A local model needs no `key_variable`."""

    url: str
    model: str = ""
    key_variable: str = ""


@frozen
class Providers:
    """The names of those that the user enabled. A key in the environment enables none."""

    providers: list[str] | str = field(factory=list)
    endpoints: dict[str, Endpoint] = field(factory=dict)


def feature_states(scope: Scope) -> dict[str, Availability]:
    return {name: feature_state(scope, name) for name in SWITCHES}


def feature_state(scope: Scope, name: str) -> Availability:
    if is_off(scope, SWITCHES[name]) or (read_profile(scope).guard and name != "judge"):
        return Availability.OFF
    return Availability.ON if has_tool(scope, name) else Availability.MISSING


def has_tool(scope: Scope, name: str) -> bool:
    if name == "consult":
        return bool(enabled_providers(scope) - {"typesafe"})
    if name == "judge":
        return bool(
            enabled_providers(scope) & {"typesafe", "openrouter", *scope.config.read(Providers).endpoints}
        )
    return name not in _PROGRAMS or find_program(scope.env, _PROGRAMS[name]) is not None


def enabled_providers(scope: Scope) -> frozenset[str]:
    names = scope.config.read(Providers).providers
    return frozenset([names] if isinstance(names, str) else names)


def find_program(env: Environment, name: str) -> str | None:
    """`TEZGAH_NAME_BIN` overrides the PATH. A relative entry would find a program that came with a clone."""
    if chosen := env.get(f"TEZGAH_{name.upper()}_BIN"):
        paths = [chosen]
    else:
        folders = env.get("PATH", "").split(os.pathsep)
        paths = [f"{folder}{os.sep}{name}{suffix}" for folder in folders for suffix in _SUFFIXES]
    usable = (path for path in paths if os.access(path, os.X_OK) and os.path.isabs(path))
    return next(filter(os.path.isfile, usable), None)
