"""The hooks, skills, subagents and servers that Codex loads."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial

import tomlkit

from tezgah_core.sdk.kit import McpServer, Subagent
from tezgah_core.sdk.kit_files import prefixed, server_entry, skill_files
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.wires import EditWire, FileWire, JsonItemWire, Site, Wire
from tezgah_hosts_codex import config_file, status_server
from tezgah_hosts_codex.folders import codex_home, config_path, hooks_path, message_line_path

# No matchers: they miss the tools whose names carry a namespace.
EVENTS = {
    "SessionStart": Spec.ARM,
    "UserPromptSubmit": Spec.ARM,
    "SubagentStart": Spec.ARM,
    "PreToolUse": Spec.GATE,
    "PostToolUse": Spec.RECORD,
    "SessionEnd": Spec.RECORD,
    "Stop": Spec.STOP,
    "SubagentStop": Spec.STOP,
}

_TIMEOUT_SECONDS = 30
# Codex allows no more, and warns at each start if asked for it.
_SESSION_END_SECONDS = 3
_EFFORTS = {"cheap": "low", "standard": "medium", "frontier": "high"}
_STATUS_SERVER = prefixed("status")
# A variable marks our servers, because it survives any rewrite of the file.
_OURS = "TEZGAH_WIRED"
_PROVIDER = ("tui", "status_line_provider")
_MESSAGE_LINE = b"While this file exists, tezgah shows its status line after each of Codex's turns.\n"


def wires(site: Site) -> list[Wire]:
    home, provides = codex_home(site.env), _provider_requested(site)
    made: list[Wire] = [
        *(
            JsonItemWire(
                hooks_path(site.env), ("hooks", event), {"hooks": [handler(site, event)]}, site.marker
            )
            for event in EVENTS
        ),
        *skill_files(site.kit.skills, home / "skills", shared=True),
        *(
            FileWire(home / "agents" / f"{prefixed(agent.name)}.toml", _subagent(agent))
            for agent in site.kit.subagents
        ),
    ]
    if site.status_line and not provides:
        made.append(FileWire(message_line_path(site.env), _MESSAGE_LINE))
    servers = site.kit.servers
    if provides:
        arguments = ("-I", "-m", status_server.__name__, site.commands[Spec.RENDER])
        servers += (McpServer(_STATUS_SERVER, sys.executable, arguments),)
    return [*made, EditWire(config_path(site.env), partial(_serve, servers), partial(_serve, ()))]


def handler(site: Site, event: str) -> dict[str, object]:
    """Any change to it voids the user's trust."""
    timeout = _SESSION_END_SECONDS if event == "SessionEnd" else _TIMEOUT_SECONDS
    return {"type": "command", "command": site.commands[EVENTS[event]], "timeout": timeout}


def _provider_requested(site: Site) -> bool:
    """The user asks for it by turning on Codex's own feature, and has no other provider."""
    try:
        config = config_file.load(config_path(site.env).read_bytes())
    except (OSError, ValueError):
        return False
    enabled = config_file.table_at(config, "features").get("tui_extensions_statusline") is True
    free = config_file.table_at(config, *_PROVIDER).get("server") in (None, _STATUS_SERVER)
    return site.status_line and enabled and free


def _serve(servers: Sequence[McpServer], document: bytes) -> bytes:
    """Leaves exactly these among tezgah's servers. The user's own of the same name stays as it is."""
    config = config_file.load(document)
    present, wanted = config_file.table_at(config, "mcp_servers"), {server.name for server in servers}
    ours = [name for name in present if _OURS in config_file.table_at(present, name, "env")]
    for name in reversed(ours):
        if name not in wanted:
            document = config_file.set_table(document, ("mcp_servers", name), None)
    for server in servers:
        if server.name in ours or server.name not in present:
            # What the user added, such as an approval mode or a variable, stays.
            kept = config_file.table_at(present, server.name)
            env = {**config_file.table_at(kept, "env"), **server.env, _OURS: "1"}
            entry = {**kept, **server_entry(server), "env": env}
            document = config_file.set_table(document, ("mcp_servers", server.name), entry)
    if _STATUS_SERVER in wanted:
        provider = {"server": _STATUS_SERVER, "tool": status_server.TOOL}
        return config_file.set_table(document, _PROVIDER, provider)
    chosen = config_file.table_at(config, *_PROVIDER).get("server") == _STATUS_SERVER
    return config_file.set_table(document, _PROVIDER, None) if chosen else document


def _subagent(agent: Subagent) -> bytes:
    fields = {
        "name": prefixed(agent.name),
        "description": agent.description,
        "model_reasoning_effort": _EFFORTS.get(agent.tier),
        "sandbox_mode": "read-only" if agent.read_only else None,
        "developer_instructions": agent.instructions,
    }
    return tomlkit.dumps({name: value for name, value in fields.items() if value}).encode()
