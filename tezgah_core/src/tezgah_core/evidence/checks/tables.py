"""Loads the runner tables that plugins offer through the `checks` spec. docs/evidence.md explains them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from attrs import evolve, field, frozen

from tezgah_core.evidence.checks.model import Kind
from tezgah_core.evidence.visit import Extensions
from tezgah_core.sdk.codec import structure
from tezgah_core.settings.files import read_text

FORMAT = 1


@frozen
class Runner:
    """Flags are separated by spaces. One that ends in `=` takes a value."""

    commands: tuple[str, ...]
    kind: Kind | None = None
    also: tuple[Kind, ...] = ()
    options: str = ""
    filters: str = ""
    inert: str = ""
    requires: str = ""
    everything: str = ""
    tasks: bool = False
    bare: bool = False
    opaque: bool = False
    ignore: bool = False
    narrow: str = ""
    ecosystem: str = ""


@frozen(slots=False)
class Summary:
    """A line that a runner prints. `hint` is plain text in it, which spares most patterns their search."""

    hint: str
    pattern: str
    kind: Kind = Kind.TEST
    shows: Literal["counts", "fail", "name", "pass", "empty", "success", "ran"] = "counts"
    repeats: bool = False
    ecosystem: str = ""

    @cached_property
    def expression(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.MULTILINE)


@frozen
class Table:
    version: int = FORMAT
    ecosystem: str = ""
    projects: dict[str, str] = field(factory=dict)
    names: dict[Kind, str] = field(factory=dict)
    interpreters: str = ""
    suffixes: str = ""
    absent: tuple[str, ...] = ()
    runner: tuple[Runner, ...] = ()
    summary: tuple[Summary, ...] = ()


@frozen(slots=False)
class Tables:
    tables: tuple[Table, ...]
    problems: tuple[str, ...] = ()

    @cached_property
    def summaries(self) -> list[Summary]:
        return [evolve(row, ecosystem=table.ecosystem) for table in self.tables for row in table.summary]

    @cached_property
    def interpreters(self) -> frozenset[str]:
        return frozenset(word for table in self.tables for word in table.interpreters.split())

    @cached_property
    def _by_program(self) -> dict[str, list[tuple[Runner, list[str]]]]:
        index: dict[str, list[tuple[Runner, list[str]]]] = {}
        for table in self.tables:
            for runner in table.runner:
                # What a script runs is unknown, whichever ecosystem starts it.
                placed = evolve(
                    runner, ecosystem=table.ecosystem if runner.kind and not runner.opaque else ""
                )
                for program, *words in map(str.split, runner.commands):
                    index.setdefault(program, []).append((placed, words))
        return index

    def runners_of(self, program: str) -> list[tuple[Runner, list[str]]]:
        """Each with the words that must follow the program."""
        return self._by_program.get(program, [])

    def kinds_named(self, name: str) -> Iterator[Kind]:
        """What the name of a script or task says that it checks."""
        words = set(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
        for table in self.tables:
            yield from (kind for kind, known in table.names.items() if words.intersection(known.split()))


def load_tables(extensions: Extensions) -> Tables:
    return _load(tuple(extensions.collect("checks")))


@cache
def _load(paths: tuple[Path, ...]) -> Tables:
    tables, problems = [], []
    for path in paths:
        try:
            tables.append(_read(Path(path)))
        except (OSError, ValueError, re.error) as error:
            problems.append(f"the runner table {path} is left out: {error}. Correct it or remove its plugin.")
    return Tables(tuple(tables), tuple(problems))


def _read(path: Path) -> Table:
    table = structure(tomllib.loads(read_text(path)), Table)
    if table.version != FORMAT:
        raise ValueError(f"it has format {table.version}, not {FORMAT}")
    if not all(command.strip() for runner in table.runner for command in runner.commands):
        raise ValueError("a runner has an empty command")
    if path.parent != Path(__file__).with_name("runners"):
        # The suite compiles the built-in patterns, so a cold hook need not.
        for summary in table.summary:
            re.compile(summary.pattern)
    return table
