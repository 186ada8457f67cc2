"""The files and settings that opencode loads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tezgah_core.sdk import shims
from tezgah_core.sdk.kit import McpServer
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.wires import FileWire, Finding, JsonItemWire, JsonKeyWire, Site, Wire
from tezgah_hosts_opencode.folders import STATUS_MODULE, config_folder, plugin_path, settings_path

_HERE = Path(__file__).parent


def wires(site: Site) -> list[Wire]:
    settings = settings_path(site.env, "opencode")
    return [
        FileWire(plugin_path(site.env), shims.source(site, _HERE / "server.mjs")),
        *(_status(site) if site.status_line else ()),
        *(JsonKeyWire(settings, ("mcp", one.name), _server(one), default=True) for one in site.kit.servers),
    ]


def findings(env: Environment) -> list[Finding]:
    if env.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        return [Finding("OPENCODE_PURE makes opencode start without plugins.", "Unset OPENCODE_PURE.")]
    return []


def _status(site: Site) -> Iterator[Wire]:
    """One module cannot be both a server plugin and a terminal one."""
    yield FileWire(config_folder(site.env) / STATUS_MODULE, shims.source(site, _HERE / "status.tsx"))
    yield JsonItemWire(settings_path(site.env, "tui"), ("plugin",), f"./{STATUS_MODULE}", STATUS_MODULE)


def _server(server: McpServer) -> dict[str, object]:
    environment = {"environment": dict(server.env)} if server.env else {}
    return {"type": "local", "command": [server.command, *server.arguments], **environment}
