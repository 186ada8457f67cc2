"""The libraries that tezgah knows, and where each comes from."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.codec import structure


@frozen
class Source:
    repository: str
    licence: str
    revision: str
    entries: tuple[str, ...]
    markdown_only: bool = False

    @property
    def url(self) -> str:
        return f"https://github.com/{self.repository}"


@frozen
class Library:
    name: str
    sources: tuple[Source, ...]


@cache
def catalog() -> dict[str, Library]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: structure({"name": name, **row}, Library) for name, row in table.items()}
