"""The reader's data files, each loaded on first use."""

from __future__ import annotations

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_set(name: str, key: str) -> frozenset[str]:
    """A value that lists words between blanks."""
    return frozenset(table(name)[key].split())


@lru_cache(maxsize=512)
def family(program: str) -> str:
    """The name under which the tables know a program: `python` for `python3.12`, `sh` for `bash`."""
    name = re.sub(r"^(python|pypy|pip|perl|ruby)[\d.]++$", r"\1", program)
    aliases: dict[str, str] = table("programs")["aliases"]
    return aliases.get(name, name)
