"""The skills and the manual that ship with the core."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parents[1]


def bundled(name: Literal["skills", "docs"]) -> Path:
    """A wheel carries them inside the package; an editable install reads the checkout's own."""
    packed = _PACKAGE / "bundled" / name
    return packed if packed.is_dir() else _PACKAGE.parents[2] / name
