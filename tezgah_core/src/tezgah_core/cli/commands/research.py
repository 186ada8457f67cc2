"""Keep a line of research whose claims can be traced to their proof."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import BinaryIO

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.workspace import store
from tezgah_core.workspace.research import course, entries, migration
from tezgah_core.workspace.research.checking import check_line, errors_in
from tezgah_core.workspace.research.line import FILE_LIMIT, Line, find_line, lines
from tezgah_core.workspace.research.model import SCOPES, VERDICTS, Problem
from tezgah_core.workspace.research.ordering import History
from tezgah_core.workspace.research.overview import overview

slug_argument = click.argument("slug", required=False)


@click.group("research")
def command() -> None:
    """Keep a line of research in .tezgah/research, with each protocol committed before its results.

    SLUG may be left out where one line is open. Exit codes: 0 clean, 1 refused, 2 misuse.

    \b
    Example:
      tezgah research init cache-gain --ask "Does the cache make search faster?"
    """


@command.command()
@click.argument("slug")
@click.option("--ask", required=True, help="The request, in the user's own words.")
@click.option("--question", default="", help="The question to answer. By default, the request.")
@click.option(
    "--success", "criteria", multiple=True, help="What would settle it. Repeat it for each criterion."
)
@click.option("--metric", default="", help="What is measured. With --baseline, this locks the evaluation.")
@click.option("--baseline", default="", help="What the metric is compared with.")
@click.option("--allow-open", "beside", default="", metavar="REASON", help="Open it beside another line.")
@json_option
def init(
    slug: str,
    ask: str,
    question: str,
    criteria: Sequence[str],
    metric: str,
    baseline: str,
    beside: str,
    as_json: bool,
) -> None:
    """Open a line.

    \b
    Example:
      tezgah research init cache-gain --ask "Is search faster?" --metric "p50 ms" --baseline "no cache"
    """
    evaluation = {"metric": metric, "baseline": baseline}
    line = course.start(
        here.scope(), slug, ask, question=question, criteria=criteria, evaluation=evaluation, beside=beside
    )
    _report(line, f"Opened {line.folder}", as_json, folder=str(line.folder))


@command.command()
@slug_argument
@json_option
def claim(slug: str | None, as_json: bool) -> None:
    """Add the claim that standard input holds as JSON. It needs a statement, a falsification and a proof.

    \b
    Example:
      tezgah research claim cache-gain < claim.json
    """
    line = find_line(here.scope(), slug, writable=True)
    name, problems = entries.add_claim(line, _read(sys.stdin.buffer))
    _report(line, f"Added {name}.", as_json, problems, id=name)


@command.command()
@slug_argument
@click.argument("words", required=False, metavar="[MESSAGE]")
@click.option("--message", "-m", help="The commit's message.")
@json_option
def commit(slug: str | None, words: str | None, message: str | None, as_json: bool) -> None:
    """Commit this line alone, in the private history of .tezgah. Do it before each run.

    \b
    Example:
      tezgah research commit cache-gain -m "Protocol for h1"
    """
    line = find_line(here.scope(), slug)
    with store.editing(line.scope):
        store.commit(line.scope, message or words or f"Update the research line {line.slug}", line.folder)
    _report(line, f"Committed {line.slug}.", as_json, check_line(line, History(line.scope)))


@command.command()
@click.argument("slug")
@click.argument("experiment")
@click.option("--run", required=True, metavar="ID", help="The run's id, for `orx logs`.")
@click.option("--file", type=click.File("rb"), help="Take the output from this file, or -, and not from orx.")
@click.option("--scope", type=click.Choice(SCOPES), default="real", show_default=True, help="What it ran on.")
@click.option("--input", "fixture", help="What the fixture was.")
@json_option
def source(
    slug: str,
    experiment: str,
    run: str,
    file: BinaryIO | None,
    scope: str,
    fixture: str | None,
    as_json: bool,
) -> None:
    """Save a run's output with an experiment, and add its results row.

    \b
    Example:
      tezgah research source cache-gain h1 --run first --file bench.log
    """
    line = find_line(here.scope(), slug, writable=True)
    details = {"scope": scope, **({"input": fixture} if fixture else {})}
    name = entries.add_source(line, experiment, run, details, _read(file) if file else None)
    _report(line, f"Saved {name}.", as_json, source=name)


@command.command("verdict")
@click.argument("slug")
@click.argument("criterion", metavar="ID")
@click.argument("verdict", type=click.Choice(VERDICTS))
@click.option("--evidence", required=True, metavar="REF", help="A claim's id, or a file.")
@json_option
def settle(slug: str, criterion: str, verdict: str, evidence: str, as_json: bool) -> None:
    """Settle one criterion of success.

    \b
    Example:
      tezgah research verdict cache-gain S1 met --evidence C1
    """
    line = find_line(here.scope(), slug, writable=True)
    course.settle(line, criterion, verdict, evidence)
    _report(line, f"{criterion} is {verdict}.", as_json, id=criterion, verdict=verdict)


@command.command()
@slug_argument
@json_option
def conclude(slug: str | None, as_json: bool) -> None:
    """Finish a line that has a verdict on every criterion and no error, and move it to done/.

    \b
    Example:
      tezgah research conclude cache-gain
    """
    line = find_line(here.scope(), slug, writable=True)
    _report(line, f"Concluded {line.slug}.", as_json, course.conclude(line))


@command.command()
@slug_argument
@click.option("--limit", required=True, help="What it leaves unanswered.")
@click.option(
    "--ack", is_flag=False, flag_value="", metavar="[TEXT]", help="The user knows of the unmet criteria."
)
@json_option
def close(slug: str | None, limit: str, ack: str | None, as_json: bool) -> None:
    """End a line unfinished, and move it to done/.

    \b
    Example:
      tezgah research close cache-gain --limit "No production data" --ack
    """
    line = find_line(here.scope(), slug, writable=True)
    course.close(line, limit, ack)
    _report(line, f"Closed {line.slug}.", as_json)


@command.command()
@slug_argument
@json_option
def status(slug: str | None, as_json: bool) -> None:
    """Show each line's phase, criteria and claims.

    \b
    Example:
      tezgah research status
    """
    chosen, history = _chosen(slug)
    rows = [overview(line, history) for line in chosen]
    if as_json:
        print_json(rows)
    else:
        say(
            "\n".join(row.worded() for row in rows)
            or "No research line yet. `tezgah research init` starts one."
        )


@command.command()
@slug_argument
@click.option("--strict", is_flag=True, help="Refuse for a warning too.")
@json_option
def check(slug: str | None, strict: bool, as_json: bool) -> None:
    """Check one line or all of them, offline. The exit code is 1 if there is an error.

    \b
    Example:
      tezgah research check --strict
    """
    chosen, history = _chosen(slug)
    found = [(line, check_line(line, history)) for line in chosen]
    refused = any(problems if strict else errors_in(problems) for _, problems in found)
    if as_json:
        print_json(
            {"ok": not refused, "lines": [{"slug": line.slug, "problems": seen} for line, seen in found]}
        )
    else:
        told = (_worded(line, problems) or f"{line.slug}: clean" for line, problems in found)
        say("\n".join(told) or "No research line to check.")
    sys.exit(int(refused))


@command.command()
@slug_argument
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@json_option
def migrate(slug: str | None, dry_run: bool, as_json: bool) -> None:
    """Fill in what an older line lacks, where its files show it, and shelve it under open/ or done/.

    \b
    Example:
      tezgah research migrate --dry-run
    """
    steps = migration.migrate(here.scope(), slug, dry=dry_run)
    if as_json:
        print_json(steps)
    else:
        say("\n".join(steps) or "Nothing to migrate.")


def _chosen(slug: str | None) -> tuple[list[Line], History]:
    scope = here.scope()
    return [find_line(scope, slug)] if slug else lines(scope), History(scope)


def _read(stream: BinaryIO) -> str:
    content = stream.read(FILE_LIMIT + 1)
    if len(content) > FILE_LIMIT:
        raise MisuseError(f"the input is over {FILE_LIMIT >> 20} MB. Give a summary of it instead.")
    return content.decode("utf-8-sig", "replace")


def _worded(line: Line, problems: Sequence[Problem]) -> str:
    return "\n".join(f"{one.level}: {line.slug}/{one.place}: {one.message}" for one in problems)


def _report(line: Line, text: str, as_json: bool, problems: Sequence[Problem] = (), **facts: str) -> None:
    if as_json:
        print_json({"slug": line.slug, **facts, "problems": problems})
        return
    say(text)
    if problems:
        warn(_worded(line, problems))
