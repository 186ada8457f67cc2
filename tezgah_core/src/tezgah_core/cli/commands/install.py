"""Wire tezgah into the assistants on this machine."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import say, warn, yes_option
from tezgah_core.cli.wiring import named_hosts, on_terminal, show_plan, show_preview, show_result
from tezgah_core.cli.wizard import QUESTIONS, Interview
from tezgah_core.install import adoption, installer
from tezgah_core.install.installer import Result
from tezgah_core.install.roots import describe_roots, parse_roots, root_remarks
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import TezgahError


@click.command("install")
@click.option("--hosts", multiple=True, metavar="A,B", help="The hosts to wire. Default: those detected.")
@click.option("--roots", multiple=True, metavar="DIRS", help="The folders to guard; '*' is every repository.")
@click.option("--status-line/--no-status-line", default=None, help="Use tezgah's status line, or keep yours.")
@click.option("--adopt", is_flag=True, help="Move the original tezgah's wiring aside, and keep its settings.")
@click.option("--rewire", is_flag=True, help="Only bring the hosts that are already wired up to date.")
@click.option("--dry-run", is_flag=True, help="Show the plan and write nothing.")
@yes_option
def command(
    hosts: tuple[str, ...],
    roots: tuple[str, ...],
    status_line: bool | None,
    adopt: bool,
    rewire: bool,
    dry_run: bool,
    yes: bool,
) -> None:
    """Wire tezgah into the assistants on this machine.

    On a terminal it asks a few questions, shows the plan and waits for a yes. On a pipe it writes nothing
    without --yes, which also accepts the status line, and trusts tezgah's own hooks in a host that asks.

    \b
    Example:
      tezgah install --hosts claude,codex --roots ~/work --yes
    """
    if rewire and hosts:
        raise click.UsageError("--rewire adds no host, so it cannot go with --hosts.")
    scope, plugins = here.scope(), installed()
    names = tuple(plugins.host(name).name for name in named_hosts(hosts))
    config: dict[str, object] = {"roots": parse_roots(roots, scope)} if roots else {}
    interview = Interview(scope, plugins, names, config, status_line, yes or None, adopt)
    asking = on_terminal() and not (yes or dry_run)
    if not rewire:
        _complete(interview, asking)
    plan = installer.plan_install(scope, plugins, interview.order())
    if dry_run or not (yes or asking):
        show_preview(plan, scope)
        say("Nothing was written." + ("" if dry_run else " Add --yes to carry this out."))
        return
    show_plan(plan, scope)
    if asking and plan.changes:
        click.confirm("Go ahead?", default=True, abort=True)
    result = installer.install(scope, plugins, interview.order())
    _follow_through(interview, result)
    show_result(result)


def _complete(interview: Interview, asking: bool) -> None:
    if asking:
        for question in QUESTIONS:
            question(interview)
        say()
        return
    interview.hosts = interview.hosts or interview.likely_hosts()
    for problem in interview.plugins.problems.values():
        warn(problem)
    if not interview.hosts:
        known = ",".join(interview.plugins.host_points) or "NAME"
        raise TezgahError(
            f"no assistant was found here. Name the ones to wire: `tezgah install --hosts {known}`."
        )
    if interview.adopt:
        interview.carry_settings_over()
    elif interview.finds_original():
        warn("The original tezgah is wired here too, and both would run. Use `tezgah install --adopt`.")


def _follow_through(interview: Interview, result: Result) -> None:
    scope = here.scope()
    if wired := [host for host in result.record.hosts if host not in result.failures]:
        say(f"Wired: {', '.join(wired)}. Guarding: {describe_roots(scope)}.")
        if result.changes:
            say("Restart any open session. `tezgah doctor` tries each hook.")
        for remark in root_remarks(scope):
            say(remark)
    for folder in adoption.adopt_workspaces(scope) if interview.adopt else ():
        say(f"Kept the plans and lessons in {folder}")
    for step in interview.afterwards:
        try:
            step()
        except TezgahError as error:
            warn(f"Skipped: {error}")
