"""Bare `tezgah`: this repository's line, and every live session on the machine."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import print_json, printable, table
from tezgah_core.cli.standing import standing
from tezgah_core.install.detection import wired_hosts
from tezgah_core.sdk.codec import unstructure
from tezgah_core.status.board import LiveSession, board
from tezgah_core.status.drawing import shorten
from tezgah_core.status.mode import Mode

_FIRST_STEPS = (
    "No assistant is wired yet. Run `tezgah install` to wire yours, or `tezgah demo` to see it work first.\n"
    "`tezgah --help` lists the commands."
)
_WATCH_SECONDS = 2
_REFUSAL_CELLS = 48


def show_board(*, watch: bool, as_json: bool) -> None:
    if watch and as_json:
        raise click.UsageError(
            "--watch draws for a person. For a stream of JSON, use `tezgah log --follow --json`."
        )
    if as_json:
        visit = here.visit(dry=True)
        wired = bool(wired_hosts(visit.scope.places))
        print_json({**unstructure(standing(visit)[0]), "installed": wired, "sessions": board(visit)})
    elif watch:
        with suppress(KeyboardInterrupt):
            _watch()
    else:
        click.echo(_drawn())


def _watch() -> None:
    shown = ""
    while True:
        if (drawn := _drawn()) != shown:
            click.clear()
            click.echo(drawn if sys.stdout.isatty() else f"{drawn}\n")
            shown = drawn
        time.sleep(_WATCH_SECONDS)


def _drawn() -> str:
    return "\n\n".join(_paragraphs())


def _paragraphs() -> Iterator[str]:
    visit = here.visit(dry=True)
    places = visit.scope.places
    facts, line = standing(visit)
    sessions = board(visit)
    wired = wired_hosts(places)
    yield line
    yield from map(printable, facts.problems)
    if sessions:
        header = ("host", "session", "repository", "waiting", "evidence", "seen", "last refused")
        yield table(header, (_row(session, places.home) for session in sessions))
    elif wired:
        yield "No live session. Open an assistant in a guarded repository, and it shows here."
    if not wired:
        yield _FIRST_STEPS


def _row(session: LiveSession, home: Path) -> tuple[str, ...]:
    path = Path(session.worktree)
    waiting = [] if session.mode is Mode.MANAGED else [session.mode.replace("-", " ")]
    waiting.extend(f"allow {code}" for code in session.held)
    refusal = session.last_refusal
    minutes = int(time.time() - session.seen) // 60
    return (
        session.host,
        session.id if len(session.id) <= 12 else f"{session.id[:12]}…",
        f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path),
        ", ".join(waiting) or "-",
        " ".join((session.evidence.text, *session.faults)),
        f"{minutes} min ago" if minutes > 0 else "now",
        shorten(printable(f"{refusal.rule}: {refusal.summary}"), _REFUSAL_CELLS) if refusal else "-",
    )
