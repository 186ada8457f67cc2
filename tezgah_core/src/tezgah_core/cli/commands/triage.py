"""Narrow an accessibility snapshot to what a task needs."""

from __future__ import annotations

from pathlib import Path

import click

from tezgah_core.advisors.snapshot import Line, read_lines
from tezgah_core.advisors.triage import Selection, find_component, rate_states, select
from tezgah_core.cli import here
from tezgah_core.cli.asking import TEXT_LIMIT, paid_text
from tezgah_core.cli.output import json_option, print_json, print_table, say
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.settings.files import read_text

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("triage")
@click.option("--select", "screen", type=_FILE, help="Print the lines of this snapshot that --task needs.")
@click.option("--task", callback=paid_text, help="What you want to do on that screen.")
@click.option("--top", type=click.IntRange(1), default=40, show_default=True, help="The most units to keep.")
@click.option("--states", type=_FILE, help="Rate this snapshot against the design contract's states.")
@click.option("--component", metavar="TEXT|#N", help="Rate only the subtree at this text or line.")
@json_option
def command(
    screen: Path | None, task: str | None, top: int, states: Path | None, component: str | None, as_json: bool
) -> None:
    """Narrow an accessibility snapshot to what a task needs, or rate which states it shows.

    The snapshot is sent to the judge, redacted. Exits 1 if there is no judgement.

    \b
    Example:
      tezgah triage --select page.yml --task "Change the delivery address"
    """
    if screen and task and not (states or component):
        selection = select(here.scope(), _read(screen), task, top)
        print_json(selection) if as_json else _print_selection(selection)
    elif states and not (screen or task):
        lines = find_component(_read(states), component) if component else _read(states)
        if not lines:
            raise MisuseError(f"{states} has no line that matches {component!r}.")
        ratings, usage = rate_states(here.scope(), lines)
        if as_json:
            print_json({"states": ratings, "usage": usage})
            return
        rows = (
            (
                row.state,
                "?" if row.score is None else f"{row.score:.2f}",
                "yes" if row.present else "no",
                "" if row.visible else "invisible to snapshots: check the screen",
            )
            for row in ratings
        )
        print_table(("state", "score", "present", "note"), rows)
        say(f"cost: {usage}")
    else:
        raise click.UsageError("Give --select FILE --task TEXT, or --states FILE.")


def _read(path: Path) -> list[Line]:
    if path.stat().st_size > TEXT_LIMIT:
        raise MisuseError(f"{path} is over {TEXT_LIMIT:,} bytes. Take a snapshot of one part of the screen.")
    if not (lines := read_lines(read_text(path))):
        raise MisuseError(f"{path} holds no text.")
    return lines


def _print_selection(found: Selection) -> None:
    for line in found.lines:
        say(f"{line.line:>4}  {line.ref or '-':<6} {line.score:.2f}  {line.text}")
    say(f"kept {len(found.lines)} of {found.total_lines} lines; {found.skipped_bytes:,} bytes can be skipped")
    if found.over_top:
        say(f"{found.over_top} more units passed the threshold. Narrow the task, or raise --top.")
    if found.unjudged:
        say(f"{found.unjudged} units got no answer, and count as just passing.")
    say(f"cost: {found.usage}")
