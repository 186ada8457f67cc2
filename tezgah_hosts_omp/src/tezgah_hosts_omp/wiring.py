"""The files that omp loads."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk import shims
from tezgah_core.sdk.kit import Subagent
from tezgah_core.sdk.kit_files import markdown, prefixed, server_entry, skill_files
from tezgah_core.sdk.wires import FileWire, JsonKeyWire, Site, Wire
from tezgah_hosts_omp.folders import agent_folder, extension_path

# Roles that the user maps to models in omp's own settings.
_MODELS = {"cheap": "@smol", "standard": "@task", "frontier": "@slow"}
_READING_TOOLS = ("read", "grep", "glob", "bash", "lsp", "web_search")


def wires(site: Site) -> list[Wire]:
    folder, kit = agent_folder(site.env), site.kit
    shim = shims.source(site, Path(__file__).with_name("extension.mjs"))
    return [
        FileWire(extension_path(site.env), shim),
        *skill_files(kit.skills, folder / "skills", shared=True),
        *(FileWire(folder / "agents" / f"{prefixed(one.name)}.md", _subagent(one)) for one in kit.subagents),
        *(
            JsonKeyWire(folder / "mcp.json", ("mcpServers", server.name), server_entry(server), default=True)
            for server in kit.servers
        ),
    ]


def _subagent(agent: Subagent) -> bytes:
    fields = {
        "name": prefixed(agent.name),
        "description": agent.description,
        "model": _MODELS.get(agent.tier),
        "tools": _READING_TOOLS if agent.read_only else None,
        "spawns": "*" if agent.delegates else None,
    }
    return markdown(fields, agent.instructions)
