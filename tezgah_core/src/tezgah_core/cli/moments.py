"""Times as commands print them, and as `--since` takes them."""

from __future__ import annotations

import re
import time
from datetime import datetime

import click

_UNITS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 7 * 86_400}


def clock(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="milliseconds")


def _parse_since(_context: click.Context, _option: click.Parameter, text: str | None) -> float:
    if text is None:
        return 0
    if age := re.fullmatch(r"(\d{1,6})([smhdw]?)", text):
        return max(time.time() - int(age[1]) * _UNITS[age[2] or "d"], 0)
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "give an age such as 12h, 30d or 2w, or a date such as 2026-01-31."
        ) from None


since_option = click.option(
    "--since", metavar="WHEN", callback=_parse_since, help="An age such as 12h, 30d or 2w, or a date."
)
