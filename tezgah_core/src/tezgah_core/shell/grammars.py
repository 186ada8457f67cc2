"""Each program's options. `data/options.toml` holds them and explains the notation."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from attrs import frozen

from tezgah_core.shell.tables import table


@frozen
class Option:
    """`name` is the last of its spellings. `attached` means an optional value within the same word."""

    name: str
    values: int = 0
    attached: bool = False


@frozen
class Grammar:
    options: Mapping[str, Option]
    traits: frozenset[str]

    def long(self, typed: str) -> Option:
        found = self.options.get(typed)
        if found is None and "abbreviated" in self.traits:
            meant = {option for spelling, option in self.options.items() if spelling.startswith(typed)}
            found = meant.pop() if len(meant) == 1 else None
        return found or Option(typed)


@lru_cache(maxsize=512)
def grammar(*path: str) -> Grammar:
    """For a program and its subcommands. One that the table lacks has only flags without values."""
    options: dict[str, Option] = {}
    traits = set()
    if len(path) > 1:
        parent = grammar(*path[:-1])
        traits = set(parent.traits & {"abbreviated", "words", "shared"})
        if "shared" in traits:
            options.update(parent.options)
    for entry in _entries(" ".join(path)):
        if entry.startswith("<"):
            traits.add(entry.strip("<>"))
            continue
        spellings = entry.rstrip("=?").split(",")
        options.update(dict.fromkeys(spellings, Option(spellings[-1], entry.count("="), entry.endswith("?"))))
    return Grammar(options, frozenset(traits))


def _entries(key: str) -> list[str]:
    entries: list[str] = []
    for entry in table("options").get(key, "").split():
        entries += _entries(entry[1:].replace(".", " ")) if entry.startswith("@") else [entry]
    return entries
