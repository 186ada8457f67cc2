"""Count what was recorded, and how often each rule fired."""

from __future__ import annotations

from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.moments import since_option
from tezgah_core.cli.output import json_option, print_json, print_table, say
from tezgah_core.cli.selecting import repository_option, select, session_option
from tezgah_core.reports.stats import COUNTERS, count


@click.command("stats")
@session_option
@repository_option
@since_option
@json_option
def command(session: str | None, repository: Path | None, since: float, as_json: bool) -> None:
    """Count what was recorded, how often each rule fired, and which never did.

    \b
    Example:
      tezgah stats --since 7d
    """
    visit = here.visit(dry=True)
    rules = [rule.name for rule in visit.extensions.collect("rules")]
    stats = count(visit.ledger, select(visit.ledger, session, repository, since), rules)
    rate = stats.tool_error_rate
    if as_json:
        totals = {"sessions": stats.sessions, **stats.counters, "tool_error_rate": rate}
        print_json({**totals, "kinds": stats.kinds, "rules": stats.rules, "never_fired": stats.never_fired})
        return
    rows: list[tuple[str, object, str]] = [("sessions", stats.sessions, "sessions with an entry")]
    rows += ((name, number, COUNTERS[name][0]) for name, number in stats.counters.items())
    rows.insert(4, ("tool_error_rate", "-" if rate is None else f"{rate:.1%}", "their share"))
    print_table(("counter", "count", "meaning"), rows)
    if fired := [row for row in stats.rules.items() if row[1]]:
        say()
        print_table(("rule", "fired"), fired)
    say(f"\nNever fired: {', '.join(stats.never_fired) or 'none'}")
    say(f"Kinds: {', '.join(f'{kind} {number}' for kind, number in stats.kinds.items()) or 'none'}")
