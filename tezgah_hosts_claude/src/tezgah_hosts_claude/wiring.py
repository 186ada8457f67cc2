"""The plugin that Claude Code loads, and the two settings that a plugin cannot make."""

from __future__ import annotations

import json

from tezgah_core.sdk.kit import SlashCommand, Subagent
from tezgah_core.sdk.kit_files import markdown, server_entry, skill_files
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.wires import FileWire, JsonKeyWire, Site, Wire
from tezgah_hosts_claude.folders import plugin_folder, settings_path

EVENTS = {
    "SessionStart": Spec.ARM,
    "UserPromptSubmit": Spec.ARM,
    "SubagentStart": Spec.ARM,
    "PreToolUse": Spec.GATE,
    "PostToolUse": Spec.RECORD,
    "PostToolUseFailure": Spec.RECORD,
    "SessionEnd": Spec.RECORD,
    "Stop": Spec.STOP,
}

_MANIFEST = {"name": "tezgah", "description": "One working contract for every AI coding assistant"}
_MODELS = {"cheap": "haiku", "standard": "sonnet", "frontier": "opus"}
_TIMEOUT_SECONDS = 30
_REDRAW_SECONDS = 2


def wires(site: Site) -> list[Wire]:
    return [*_plugin(site), *_settings(site)]


def _plugin(site: Site) -> list[FileWire]:
    folder, kit = plugin_folder(site.env), site.kit
    hooks = {
        event: [{"hooks": [{"type": "command", "command": site.commands[spec], "timeout": _TIMEOUT_SECONDS}]}]
        for event, spec in EVENTS.items()
    }
    files = [
        FileWire(folder / ".claude-plugin/plugin.json", _json(_MANIFEST)),
        FileWire(folder / "hooks/hooks.json", _json({"hooks": hooks})),
        # Each skill is also the slash command /tezgah:NAME.
        *skill_files(kit.skills, folder / "skills"),
        *(FileWire(folder / "agents" / f"{agent.name}.md", _subagent(agent)) for agent in kit.subagents),
    ]
    skills = {skill.name for skill in kit.skills}
    files += [
        FileWire(folder / "commands" / f"{one.name}.md", _command(one))
        for one in kit.commands
        if one.name not in skills
    ]
    if kit.servers:
        servers = {server.name: server_entry(server) for server in kit.servers}
        files.append(FileWire(folder / ".mcp.json", _json({"mcpServers": servers})))
    return files


def _settings(site: Site) -> list[JsonKeyWire]:
    path, keys = settings_path(site.env), []
    if site.status_line:
        # The timer shows an edit that was made outside the session.
        line = {"type": "command", "command": site.commands[Spec.RENDER], "refreshInterval": _REDRAW_SECONDS}
        keys.append(JsonKeyWire(path, ("statusLine",), line, status_command=True))
    if site.forbids_attribution:
        # Otherwise Claude Code tells the model to add the trailer that the gate refuses.
        keys += [JsonKeyWire(path, ("attribution", place), "") for place in ("commit", "pr")]
    return keys


def _command(command: SlashCommand) -> bytes:
    fields = {"description": command.description, "argument-hint": command.argument_hint or None}
    return markdown({**fields, "disable-model-invocation": True}, command.text)


def _subagent(agent: Subagent) -> bytes:
    withheld = ["Edit", "Write", "NotebookEdit"] * agent.read_only + ["Agent"] * (not agent.delegates)
    fields = {
        "name": agent.name,
        "description": agent.description,
        "model": _MODELS.get(agent.tier),
        "disallowedTools": ", ".join(withheld) or None,
    }
    return markdown(fields, agent.instructions)


def _json(data: object) -> bytes:
    return (json.dumps(data, indent=2) + "\n").encode()
