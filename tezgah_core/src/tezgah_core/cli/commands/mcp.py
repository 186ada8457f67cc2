"""Choose the MCP servers that are wired into every host."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.contract.servers import choose_servers, is_enabled, registry, server_named
from tezgah_core.settings.features import find_program

_names = click.argument("names", nargs=-1, required=True)


@click.group("mcp")
def command() -> None:
    """Choose the MCP servers that are wired into every host.

    \b
    Example:
      tezgah mcp list
    """


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the servers, with the bytes that their tool schemas add to a session.

    \b
    Example:
      tezgah mcp list --json
    """
    scope = here.scope()
    rows = [
        {
            "name": server.name,
            "enabled": is_enabled(scope, server),
            "available": find_program(scope.env, server.needs) is not None,
            "tools": server.tools,
            "bytes": server.schema_bytes,
            "command": " ".join((server.command, *server.arguments)),
            "summary": server.summary,
        }
        for server in registry().values()
    ]
    if as_json:
        print_json(rows)
        return
    for row, server in zip(rows, registry().values(), strict=True):
        row["state"] = ("on" if row["enabled"] else "off") + (
            "" if row["available"] else f", no {server.needs}"
        )
    columns = ("name", "state", "tools", "bytes", "summary")
    print_table(columns, ([row[column] for column in columns] for row in rows))


@command.command()
@_names
def enable(names: tuple[str, ...]) -> None:
    """Wire servers into every installed host. npx downloads one when a host first starts it.

    \b
    Example:
      tezgah mcp enable playwright
    """
    _choose(names, enabled=True)


@command.command()
@_names
def disable(names: tuple[str, ...]) -> None:
    """Take servers out of every installed host.

    \b
    Example:
      tezgah mcp disable playwright
    """
    _choose(names, enabled=False)


def _choose(names: tuple[str, ...], *, enabled: bool) -> None:
    from tezgah_core.cli.wiring import rewire

    scope, servers = here.scope(), [server_named(name) for name in names]
    choose_servers(scope, {server.name: enabled for server in servers})
    for server in servers:
        say(f"{server.name} is {'on' if enabled else 'off'}.")
        if enabled and not find_program(scope.env, server.needs):
            warn(f"{server.name} cannot start until `{server.needs}` is on the PATH.")
    rewire()
