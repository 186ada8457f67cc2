"""Show the record: calls, checks, changes, refusals and verdicts."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
from attrs import asdict

from tezgah_core.cli import here
from tezgah_core.cli.moments import clock, iso, since_option
from tezgah_core.cli.output import json_option, printable, warn
from tezgah_core.cli.selecting import repository_option, select, session_option
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.reports.log import Line, read_lines

_ON_A_TERMINAL = 50
_POLL_SECONDS = 0.2


@click.command("log")
@session_option
@repository_option
@click.option(
    "--kind", "kinds", multiple=True, help="Only this kind, such as check, deny or stop. Repeatable."
)
@since_option
@click.option(
    "--limit", "-n", type=click.IntRange(1, 10**9), help="The newest N. On a terminal, 50 by default."
)
@click.option("--follow", "-f", is_flag=True, help="Keep printing new entries; with --json, one to a line.")
@json_option
def command(
    session: str | None,
    repository: Path | None,
    kinds: tuple[str, ...],
    since: float,
    limit: int | None,
    follow: bool,
    as_json: bool,
) -> None:
    """Show the record, oldest first. Secrets were redacted before it was stored.

    \b
    Example:
      tezgah log --repo . --kind check
      tezgah log --follow
    """
    places = here.scope().places
    ledger = Ledger.existing(places) or Ledger.in_memory()
    selection = select(ledger, session, repository, since, kinds)
    limit = limit or (_ON_A_TERMINAL if sys.stdout.isatty() and not as_json else None)
    lines = read_lines(ledger, selection, limit=limit)
    if as_json and not follow:
        _print_array(lines)
        return
    last = _print(lines, as_json)
    if not (last or follow):
        warn("Nothing is recorded that matches. `tezgah stats` lists the kinds that the record has.")
    with suppress(KeyboardInterrupt):
        while follow:
            time.sleep(_POLL_SECONDS)
            last = (
                _print(read_lines(Ledger.existing(places) or ledger, selection, after=last), as_json) or last
            )


def _print(lines: Iterable[Line], as_json: bool) -> int:
    """Returns the id of the last one."""
    last = 0
    for line in lines:
        click.echo(_json(line) if as_json else _text(line))
        last = line.id
    return last


def _print_array(lines: Iterable[Line]) -> None:
    click.echo("[", nl=False)
    for place, line in enumerate(lines):
        click.echo(f"{',' * bool(place)}\n  {_json(line)}", nl=False)
    click.echo("\n]")


def _json(line: Line) -> str:
    return json.dumps({**asdict(line, recurse=False), "time": iso(line.time)})


def _text(line: Line) -> str:
    who = f"{line.host or '-':8} {line.session[:13] or '-':13}"
    outcome = f"[{line.outcome}] " if line.outcome else ""
    return printable(f"{clock(line.time)}  {who}  {line.kind:8} {outcome}{line.summary}")
