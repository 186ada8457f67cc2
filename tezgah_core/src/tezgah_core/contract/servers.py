"""The one registry of MCP servers. The user's choices are the `mcp` key of config.json."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from attrs import field, frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.kit import McpServer
from tezgah_core.settings.config import update_config
from tezgah_core.settings.features import find_program
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.scope import Scope


@frozen
class Server:
    """`servers.toml` explains the fields. One that is on by `default` waits for its program."""

    name: str
    summary: str
    needs: str
    command: str
    arguments: Sequence[str]
    tools: int
    schema_bytes: int
    env: Mapping[str, str] = field(factory=dict)
    artifacts_variable: str = ""
    also: Sequence[str] = ()
    default: bool = False

    def launch(self, scope: Scope) -> McpServer:
        """Captures go to the cache, or the server would leave them in the project."""
        artifacts = scope.env.get("TEZGAH_ARTIFACTS") or str(scope.places.cache / "apps")
        captures = {self.artifacts_variable: artifacts} if self.artifacts_variable else {}
        return McpServer(self.name, self.command, tuple(self.arguments), {**self.env, **captures})


@frozen
class ServerChoices:
    mcp: dict[str, bool] = field(factory=dict)


@cache
def registry() -> dict[str, Server]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Server(name, **row) for name, row in table.items()}


def server_named(name: str) -> Server:
    for server in registry().values():
        if name.lower() in (server.name, *server.also):
            return server
    raise TezgahError(f"there is no MCP server named {name!r}. Choose from {', '.join(registry())}.")


def is_enabled(scope: Scope, server: Server) -> bool:
    chosen = scope.config.read(ServerChoices).mcp.get(server.name)
    if chosen is not None:
        return chosen
    return server.default and not read_profile(scope).guard and bool(find_program(scope.env, server.needs))


def choose_servers(scope: Scope, choices: Mapping[str, bool]) -> None:
    update_config(scope.places, mcp={**scope.config.read(ServerChoices).mcp, **choices})
