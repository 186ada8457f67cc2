"""How commands print. Text from a user, a repository or an agent is shown as text, never obeyed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import click

from tezgah_core.sdk.codec import unstructure
from tezgah_core.settings.text import printable

__all__ = ["json_option", "print_json", "print_table", "printable", "say", "table", "warn", "yes_option"]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")


def say(text: str = "") -> None:
    click.echo(printable(text, keep="\n\t"))


def warn(text: str) -> None:
    click.echo(printable(text, keep="\n\t"), err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(unstructure(value), indent=2, default=str))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    click.echo(table(header, rows))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Plain aligned columns that are never cut, so that they can be piped."""
    cells = [[name.upper() for name in header], *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(_width(row[column]) for row in cells) for column in range(len(header))]
    padded = (
        [cell + " " * (room - _width(cell)) for cell, room in zip(row, widths, strict=True)] for row in cells
    )
    first, *rest = ("  ".join(row).rstrip() for row in padded)
    return "\n".join((click.style(first, bold=True), *rest))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))
