"""Offers each module of `cli/commands` as a subcommand, without importing it."""

from __future__ import annotations

import importlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.extensions import Command

if TYPE_CHECKING:
    import click

TEZGAH_SDK = 1


@hookimpl
def commands() -> list[Command]:
    files = Path(__file__).with_name("commands").glob("[a-z]*.py")
    return [Command(file.stem, _summary(file), partial(_load, file.stem)) for file in files]


def _summary(file: Path) -> str:
    with file.open(encoding="utf-8") as source:
        return source.readline().strip().strip('"')


def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"tezgah_core.cli.commands.{name}").command
    return command
