"""What plugins other than hosts contribute, and what they are shown."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from attrs import frozen

if TYPE_CHECKING:
    import click

    from tezgah_core.sdk.native import Environment


class Place(Protocol):
    """Where a hook fired."""

    @property
    def cwd(self) -> Path: ...

    @property
    def root(self) -> Path:
        """The worktree's top folder; outside git, the session's directory."""

    @property
    def env(self) -> Environment: ...


@frozen
class Command:
    """A `tezgah` subcommand. `load` is called only when it runs."""

    name: str
    summary: str
    load: Callable[[], click.Command]


@frozen
class Band:
    """A paragraph for the model, a line for the user, or both. The lowest `priority` is dropped first."""

    name: str
    text: str = ""
    priority: int = 0
    notice: str = ""
