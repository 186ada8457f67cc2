"""How a host describes itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import field, frozen

from tezgah_core.sdk.native import Environment, Spec

if TYPE_CHECKING:
    from tezgah_core.sdk.samples import Samples, Scene

MESSAGE = "@MESSAGE@"
"""Where the text goes in a fault reply. It arrives escaped for a JSON string."""


def home(env: Environment) -> Path:
    """The home of the process that sent the hook, which need not be this process's."""
    return Path(env.get("HOME") or env.get("USERPROFILE") or Path.home())


def folder(env: Environment, variable: str, default: str) -> Path:
    """The folder that `variable` names, else `default` under the home."""
    value = env.get(variable) or default
    return home(env) / value.removeprefix("~/")


@frozen
class Verb:
    """One of the five specs on this host.

    `support` says in a few words what it can do there. `silent` is the reply that changes nothing. `fault`
    lets the call proceed and shows the user `MESSAGE`.
    """

    support: str
    silent: str = ""
    fault: str = MESSAGE


@frozen
class Guard:
    """A file or folder that holds tezgah's wiring or can turn it off, so that the agent may not change it.

    With `keys`, the file is shared with other settings, and only a change that involves one is refused.
    """

    path: Path
    keys: tuple[str, ...] = ()


@frozen
class Headless:
    """How to put one question to the host with its tools off. The prompt is the last argument.

    `inside` is a variable that the host sets in its agent's shell, by which a command knows its caller.
    """

    arguments: tuple[str, ...]
    model_flag: str
    env: Mapping[str, str] = field(factory=dict)
    inside: str = ""


@frozen
class SessionStore:
    """A SQLite database in which the host keeps its sessions, for `tezgah doctor` to measure and prune.

    `idle` is a query for the ids of the sessions last used before its one parameter, in seconds since the
    epoch. `delete` is the arguments with which the host's program deletes one; the id comes last.
    """

    path: Callable[[Environment], Path]
    idle: str
    delete: tuple[str, ...]


@frozen
class HostInfo:
    """A host is detected when `program` is on the PATH or its `folder` exists.

    `can_ask`: it can put a held call to the user. `draws_status`: it has a place for the status line.
    `sees_skills`: its hooks show when the model loads a skill.
    `context_limit`: the most bytes that one injection may have. `hook_off_flags`: the flags that start
    `program` without hooks. `verified`: the plugin is tested inside the real program. `samples` puts a
    scene into the host's payloads; without it the host can be neither checked nor probed.
    """

    name: str
    title: str
    program: str
    folder: Callable[[Environment], Path]
    verbs: Mapping[Spec, Verb]
    guards: Callable[[Environment], Sequence[Guard]] = lambda env: ()
    can_ask: bool = False
    draws_status: bool = False
    sees_skills: bool = True
    context_limit: int = 9_000
    hook_off_flags: tuple[str, ...] = ()
    headless: Headless | None = None
    limits: tuple[str, ...] = ()
    verified: bool = False
    samples: Callable[[Scene], Samples] | None = None
    store: SessionStore | None = None
