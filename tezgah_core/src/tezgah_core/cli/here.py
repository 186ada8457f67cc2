"""The directory and environment in which a command was typed."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.scope import Scope

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit


def scope(path: Path | None = None) -> Scope:
    try:
        return Scope((path or Path()).absolute(), dict(os.environ))
    except FileNotFoundError as error:
        raise TezgahError("the current folder no longer exists. Change to one that does.") from error


def visit(path: Path | None = None, *, dry: bool = False) -> Visit:
    """With `dry`, nothing is created or stored."""
    from tezgah_core.runtime.plugins import installed
    from tezgah_core.runtime.visits import command_visit

    return command_visit(scope(path), installed(), dry=dry)
