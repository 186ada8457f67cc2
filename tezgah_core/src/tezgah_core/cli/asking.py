"""What the commands that send text to a model share."""

from __future__ import annotations

import sys
from typing import Any

import click

TEXT_LIMIT = 1_000_000
seconds_type = click.FloatRange(0, 86_400, min_open=True)


class MisuseIsOne(click.Command):
    """For a command whose exit code 2 says that no model could answer."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        try:
            return super().make_context(*arguments, **options)
        except click.UsageError as error:
            error.exit_code = 1  # type: ignore[misc]
            raise


def paid_text(_context: click.Context, _parameter: click.Parameter, value: str | None) -> str | None:
    """A callback for an argument that is sent to a model. `-` reads it from standard input."""
    if value is None:
        return None
    if value == "-":
        value = sys.stdin.buffer.read(TEXT_LIMIT * 4 + 1).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    # Editors and chat programs turn two hyphens into a dash.
    elif value.startswith(("-", "\N{EN DASH}", "\N{EM DASH}")) and len(value.split()) == 1:
        raise click.BadParameter(f"{value!r} looks like a mistyped option. Nothing was sent.")
    if not value.strip():
        raise click.BadParameter("it is empty. Nothing was sent.")
    if len(value) > TEXT_LIMIT:
        raise click.BadParameter(f"it is over {TEXT_LIMIT:,} characters. Nothing was sent.")
    return value.strip()
