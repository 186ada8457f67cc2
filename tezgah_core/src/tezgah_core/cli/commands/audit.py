"""Replay past sessions: which claims had no support, and which calls the gate would have refused."""

from __future__ import annotations

import sys
from collections import Counter

import click

from tezgah_core.cli import here
from tezgah_core.cli.moments import clock, since_option
from tezgah_core.cli.output import json_option, print_json, printable, say, warn
from tezgah_core.reports.audit import Audit, find_transcripts, replay_all
from tezgah_core.reports.replay import Finding, Replayer
from tezgah_core.runtime.plugins import installed


@click.command("audit")
@since_option
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="Findings shown of each kind.",
)
@json_option
def command(since: float, limit: int, as_json: bool) -> None:
    """Replay the transcripts that your assistants keep, and show what tezgah would have caught.

    It needs no install, writes nothing and sends nothing.

    \b
    Example:
      tezgah audit --since 30d
    """
    env, audit = here.scope().env, Audit()
    kept = find_transcripts(installed(), env, since, audit)
    size = sum(transcript.size for _, transcript in kept)
    with click.progressbar(
        length=size, label="Reading", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        replay_all(kept, Replayer(env, installed(), since), audit, bar.update)
    for problem in audit.unreadable:
        warn(f"not read: {problem}")
    if as_json:
        print_json(audit)
    elif kept:
        _show(audit, limit)
    else:
        hosts = ", ".join(host.name for host in installed().hosts())
        say(f"No transcripts were found{' in that time' if since else ''}. Looked for those of {hosts}.")


def _show(audit: Audit, limit: int) -> None:
    hosts = ", ".join(f"{number:,} in {host}" for host, number in audit.sessions.items())
    say(f"Sessions: {hosts}. Turns: {audit.turns:,}. Calls: {audit.calls:,}. Claims: {audit.claims:,}.")
    _section("Unsupported claims", audit.unsupported_claims, limit)
    _section("Turns that changed code and ended without proof", audit.unproven_turns, limit)
    _section("Calls that the gate would have refused or asked about", audit.refused_calls, limit)
    if audit.torn_lines:
        say(f"\nTorn lines skipped: {audit.torn_lines:,}")
    click.secho("\nWhat this cannot know", bold=True)
    for line in audit.cannot_know:
        say(f"  {line}")


def _section(title: str, findings: list[Finding], limit: int) -> None:
    verdicts = Counter(finding.verdict for finding in findings).most_common()
    tally = f" ({', '.join(f'{number:,} {name}' for name, number in verdicts)})" if verdicts else ""
    click.secho(f"\n{title}: {len(findings):,}{printable(tally)}", bold=True)
    for finding in findings[::-1][:limit]:
        click.secho(
            printable(f"  {clock(finding.time)}  {finding.host} {finding.session}  {finding.cwd}"), dim=True
        )
        click.echo(printable(f"    {finding.verdict}: {finding.subject}"))
        click.echo(printable(f"    {finding.detail}"))
    if len(findings) > limit:
        say(f"  and {len(findings) - limit:,} earlier; --limit or --json shows them")
