"""Print what a session is told here, and what it costs."""

from __future__ import annotations

import tempfile
from pathlib import Path

import click
from attrs import evolve

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.contract.arming import compose
from tezgah_core.contract.budget import size
from tezgah_core.contract.kit import build_kit
from tezgah_core.contract.schemas import measure
from tezgah_core.contract.servers import is_enabled, registry
from tezgah_core.evidence.ledger import Origin
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.events import Prompt, Session, SessionStart


@click.command("contract")
@click.option("--prompt", metavar="TEXT", help="Show what this prompt gets, as a session's first.")
@click.option("--subagent", is_flag=True, help="Show the short form that a subagent gets.")
@click.option("--mcp-schemas", is_flag=True, help="Start each enabled MCP server and measure its tools.")
@json_option
def command(prompt: str | None, subagent: bool, mcp_schemas: bool, as_json: bool) -> None:
    """Print what a session is told here, and what it costs.

    The text goes to standard output, exactly as it is injected. Its cost by band goes to standard error.

    \b
    Example:
      tezgah contract --prompt "Who calls total?"
    """
    if (prompt is not None) + subagent + mcp_schemas > 1:
        raise click.UsageError("give only one of --prompt, --subagent and --mcp-schemas.")
    if mcp_schemas:
        _show_schemas(as_json)
        return
    visit = here.visit(dry=True)
    visit = evolve(visit, origin=Origin(visit.origin.worktree))
    session = Session("", visit.cwd, "subagent" if subagent else None)
    injection, armed = compose(visit, SessionStart(session) if prompt is None else Prompt(session, prompt))
    costs = {band.name: size(band.text) for band in injection.bands}
    skills = sum(size(skill.name) + size(skill.description) for skill in build_kit(visit.scope).skills)
    if as_json:
        totals = {"bytes": armed.size, "bands": costs, "skill_bytes": skills}
        print_json({"text": injection.text, **totals, "armed": armed.rules, "dropped": armed.dropped})
    else:
        say(injection.text)
        rows = [
            *costs.items(),
            ("in all", armed.size),
            ("skill names and descriptions, listed apart", skills),
        ]
        warn("\n".join(("", *(f"{cost:6,} bytes  {name}" for name, cost in rows))))
    for notice in visit.notices:
        warn(f"tezgah: {notice}")
    if not visit.scope.governed:
        warn("tezgah: this folder is outside the roots, so a session that starts here is told nothing.")


def _show_schemas(as_json: bool) -> None:
    scope = here.scope()
    measured, failures = [], []
    # In an empty folder, so that no server reads or writes the project.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for server in (server for server in registry().values() if is_enabled(scope, server)):
            warn(f"Starting {server.name}...")
            try:
                measured.append(measure(server.launch(scope), scope.env, Path(folder)))
            except TezgahError as error:
                failures.append(str(error))
    if as_json:
        print_json(measured)
    elif measured:
        print_table(("server", "tools", "bytes"), ((it.server, len(it.tools), it.size) for it in measured))
    elif not failures:
        say("No MCP server is enabled. `tezgah mcp list` shows each with its cost.")
    if failures:
        raise TezgahError("\n".join(failures))
