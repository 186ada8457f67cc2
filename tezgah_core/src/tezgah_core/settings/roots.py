"""The folders under which tezgah acts."""

from __future__ import annotations

import os
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.host import home
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.config import Config

EVERY_REPOSITORY = "*"


@frozen
class RootSettings:
    roots: list[str] | str = "~/Projects"


def configured_roots(env: Environment, config: Config) -> list[str]:
    """As the user wrote them."""
    roots = env.get("TEZGAH_ROOTS") or config.read(RootSettings).roots
    return list(filter(None, roots.split(os.pathsep) if isinstance(roots, str) else roots))


def expand(root: str, env: Environment) -> Path:
    """A relative root, or one that starts with `~` or `$HOME`, lies under the home."""
    first, _, rest = root.partition("/")
    return home(env) / (rest if first in ("~", "$HOME", "${HOME}") else root)


def is_under(directory: Path, root: Path) -> bool:
    """By identity, so that links and letter case count as the filesystem counts them."""
    if f"{directory}{os.sep}".startswith(f"{root}{os.sep}"):
        return True
    try:
        wanted = root.stat()
    except OSError:
        return False
    return any(_is(ancestor, wanted) for ancestor in (directory, *directory.parents))


def _is(path: Path, wanted: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), wanted)
    except OSError:
        return False


def roots_are_lost(env: Environment, config: Config) -> bool:
    """A guard that fell silent over a stray comma would be worse than one that acts too widely."""
    config.read(RootSettings)
    mistyped = config.problems and "roots" in config.data and not config.fits("roots", RootSettings)
    broken = config.unreadable or bool(mistyped)
    return broken and not env.get("TEZGAH_ROOTS")
