"""Keep plans in the repository's private .tezgah folder."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.features import find_program
from tezgah_core.workspace import planning
from tezgah_core.workspace.plans import DONE, OPEN, find_plan, open_plans, read_shelf
from tezgah_core.workspace.pulls import sync_plan
from tezgah_core.workspace.store import distrust


@click.group("plan")
def command() -> None:
    """Keep plans in the repository's private .tezgah folder.

    \b
    Example:
      tezgah plan list
    """


@command.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--goal", default="", metavar="TEXT", help="What is true when it is done.")
@click.option("--accept", multiple=True, metavar="TEXT", help="An acceptance item, with its `command`.")
@click.option("--allow", multiple=True, metavar="GLOB", help="A path that its task may write.")
@click.option("--after", multiple=True, metavar="PLAN", help="A plan that must be closed first.")
@click.option("--next", "step", default="", metavar="TEXT", help="The first step.")
@click.option("--slug", default="", metavar="WORDS", help="English words for the file and branch names.")
@json_option
def add(
    title: tuple[str, ...],
    goal: str,
    accept: tuple[str, ...],
    allow: tuple[str, ...],
    after: tuple[str, ...],
    step: str,
    slug: str,
    as_json: bool,
) -> None:
    """Write a new plan. --accept, --allow and --after can be repeated.

    \b
    Example:
      tezgah plan add "Fix cart totals" --allow 'src/**' --accept 'Totals add up: `pytest tests`'
    """
    scope = here.scope()
    earlier = [find_plan(scope, name).id for name in after]
    fields = {"allowed_paths": planning.checked_globs(allow), "after": earlier or None}
    words = " ".join(title)
    plan = planning.add_plan(scope, words, goal=goal, acceptance=accept, fields=fields, step=step, slug=slug)
    if as_json:
        print_json(plan)
    else:
        say(f"Added plan {plan.id}: {plan.path}")


@command.command("list")
@click.option("--all", "everything", is_flag=True, help="Include the closed ones.")
@json_option
def list_(everything: bool, as_json: bool) -> None:
    """List the open plans with their next step. Exits 1 if a file is broken.

    \b
    Example:
      tezgah plan list --all
    """
    scope = here.scope()
    shelf = read_shelf(scope, OPEN, DONE) if everything else read_shelf(scope, OPEN)
    plans = sorted((plan for plan in shelf.plans if everything or not plan.closed), key=lambda plan: plan.id)
    if as_json:
        print_json(plans)
    elif plans:
        rows = ((it.id, it.status, it.phase or "-", it.pr or "-", it.title, it.next_step) for it in plans)
        print_table(("id", "status", "phase", "pr", "title", "next"), rows)
    elif not (shelf.broken or distrust(scope)):
        say("No open plans. Add one with `tezgah plan add TITLE`.")
    if problem := distrust(scope) or "\n".join(plan.problem for plan in shelf.broken):
        raise TezgahError(problem)


@command.command()
@click.argument("plan")
@click.option("--state", metavar="TEXT", help="Replace the State section.")
@click.option("--next", "step", metavar="TEXT", help="Replace the Next section.")
@click.option("--tick", multiple=True, type=int, metavar="N", help="Mark an acceptance item as met.")
@click.option("--status", type=click.Choice(("open", "blocked"), case_sensitive=False))
@click.option("--pr", metavar="NUMBER", help="Its pull request.")
def update(
    plan: str, state: str | None, step: str | None, tick: tuple[int, ...], status: str | None, pr: str | None
) -> None:
    """Note progress. This is how an agent writes to the active task's plan.

    \b
    Example:
      tezgah plan update 1 --tick 1 --state "Rounding is fixed" --next "Cover refunds"
    """
    fields = {key: value for key, value in (("status", status), ("pr", pr)) if value is not None}
    sections = {title: text for title, text in (("State", state), ("Next", step)) if text is not None}
    if not (fields or sections or tick):
        raise click.UsageError("give --state, --next, --tick, --status or --pr.")
    say(f"Updated plan {planning.update_plan(here.scope(), plan, fields, sections=sections, ticks=tick).id}.")


@command.command()
@click.option("--dry-run", is_flag=True, help="Report, and change nothing.")
@json_option
def sync(dry_run: bool, as_json: bool) -> None:
    """Read each open plan's pull request through `gh`, and close those that were merged.

    \b
    Example:
      tezgah plan sync --dry-run
    """
    scope = here.scope()
    if problem := distrust(scope):
        raise TezgahError(problem)
    plans, has_gh = open_plans(scope), find_program(scope.env, "gh")
    if not has_gh:
        warn("gh is not installed, so no pull request was read. Close plans with `tezgah plan close`.")
    results = [sync_plan(scope, plan, dry=dry_run) for plan in plans if has_gh]
    if plans and not dry_run:
        planning.record(scope, "Sync the plans", *(plan.path for plan in plans))
    if as_json:
        print_json(results)
    elif results:
        print_table(("id", "outcome"), ((result.id, result.outcome) for result in results))
    elif not plans:
        say("No open plans.")
    if any(result.failed for result in results):
        raise TezgahError("some pull requests could not be read, and their plans are as they were.")


@command.command()
@click.argument("plan")
@click.argument("who")
@click.argument("verdict", type=click.Choice(("approve", "changes"), case_sensitive=False))
def review(plan: str, who: str, verdict: str) -> None:
    """Record a review's verdict.

    \b
    Example:
      tezgah plan review 1 reviewer approve
    """
    reviewed = planning.review_plan(here.scope(), plan, who, verdict)
    say(f"Plan {reviewed.id}: {reviewed.review}")


@command.command()
@click.argument("plan")
@click.argument("status", default="done", type=click.Choice(("done", "discarded"), case_sensitive=False))
def close(plan: str, status: str) -> None:
    """Move a plan to plans/done, and end its task.

    `done` needs an approval, and each acceptance item ticked or marked `UNMET:`.

    \b
    Example:
      tezgah plan close 1 done
    """
    closed = planning.close_plan(here.scope(), plan, status)
    say(f"Closed plan {closed.id} as {closed.status}: {closed.path}")
