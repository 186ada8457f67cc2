"""Tells files that nobody would miss."""

from __future__ import annotations

import os
from pathlib import Path

from tezgah_core.evidence.checkpoints.kinds import is_rebuilt
from tezgah_core.gate.paths import named_like, within
from tezgah_core.gate.tables import table

TABLE = "losses/files"


def is_litter(path: Path, home: Path) -> bool:
    """Anywhere on a machine. A home that lies in a cache folder makes no litter of what it holds."""
    known = table(TABLE)
    own = path.relative_to(home) if path.is_relative_to(home) else path
    if any(named_like(Path(part), known["litter"]) for part in own.parts):
        return True
    return any(within(path, home / folder.removeprefix("~/")) for folder in known["downloads"])


def is_output(path: Path, root: Path) -> bool:
    """For a path that the repository at `root` ignores. A folder is output if all that it holds is."""
    known = table(TABLE)
    if named_like(path, (*known["litter"], *known["output"])):
        return True
    if not path.is_dir() or path.is_symlink():
        return is_rebuilt(os.fsencode(path.parent.relative_to(root)))
    if is_rebuilt(os.fsencode(path.relative_to(root))):
        return True
    return os.access(path, os.R_OK) and all(is_output(child, root) for child in path.iterdir())
