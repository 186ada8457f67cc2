"""The files and settings that opencode loads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tezgah_core.sdk import shims
from tezgah_core.sdk.kit import McpServer, Subagent
from tezgah_core.sdk.kit_files import markdown, prefixed, skill_files
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.wires import FileWire, Finding, JsonItemWire, JsonKeyWire, Site, Wire
from tezgah_hosts_opencode.folders import STATUS_MODULE, config_folder, plugin_path, settings_path

_HERE = Path(__file__).parent


def wires(site: Site) -> list[Wire]:
    folder, settings, kit = config_folder(site.env), settings_path(site.env, "opencode"), site.kit
    return [
        FileWire(plugin_path(site.env), shims.source(site, _HERE / "server.mjs")),
        *(_status(site) if site.status_line else ()),
        *skill_files(kit.skills, folder / "skills", shared=True),
        *(FileWire(folder / "agents" / f"{prefixed(one.name)}.md", _subagent(one)) for one in kit.subagents),
        *(JsonKeyWire(settings, ("mcp", one.name), _server(one), default=True) for one in kit.servers),
    ]


def findings(env: Environment) -> list[Finding]:
    if env.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        return [Finding("OPENCODE_PURE makes opencode start without plugins.", "Unset OPENCODE_PURE.")]
    return []


def _status(site: Site) -> Iterator[Wire]:
    """One module cannot be both a server plugin and a terminal one."""
    yield FileWire(config_folder(site.env) / STATUS_MODULE, shims.source(site, _HERE / "status.tsx"))
    yield JsonItemWire(settings_path(site.env, "tui"), ("plugin",), f"./{STATUS_MODULE}", STATUS_MODULE)


def _subagent(agent: Subagent) -> bytes:
    """It names no model: opencode has no tiers, and the user may have any provider."""
    withheld = ["edit"] * agent.read_only + ["task"] * (not agent.delegates)
    fields = {
        "description": agent.description,
        # A subagent cannot start others, so one that delegates is offered as a primary agent too.
        "mode": "all" if agent.delegates else "subagent",
        "permission": dict.fromkeys(withheld, "deny") or None,
    }
    return markdown(fields, agent.instructions)


def _server(server: McpServer) -> dict[str, object]:
    environment = {"environment": dict(server.env)} if server.env else {}
    return {"type": "local", "command": [server.command, *server.arguments], **environment}
