"""The hooks, status line, skills, subagents and servers that Cursor loads."""

from __future__ import annotations

from tezgah_core.sdk.kit import Subagent
from tezgah_core.sdk.kit_files import markdown, prefixed, server_entry, skill_files
from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.wires import FileWire, JsonItemWire, JsonKeyWire, Site, Wire
from tezgah_hosts_cursor.folders import cli_config_path, cursor_home, hooks_path

# `beforeShellExecution` and its like fire in addition to these, and would gate each call twice.
EVENTS = {
    "sessionStart": Spec.ARM,
    "beforeSubmitPrompt": Spec.ARM,
    "preCompact": Spec.ARM,
    "preToolUse": Spec.GATE,
    "postToolUse": Spec.RECORD,
    "postToolUseFailure": Spec.RECORD,
    "afterAgentResponse": Spec.STOP,
    "stop": Spec.STOP,
}

_TIMEOUT_SECONDS = 30
# Cursor also reads the skills of these hosts, unless the variable has moved them.
_SKILL_LENDERS = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}


def wires(site: Site) -> list[Wire]:
    hooks = hooks_path(site.env)
    made: list[Wire] = [JsonKeyWire(hooks, ("version",), 1, default=True)]
    for event, spec in EVENTS.items():
        handler = {"command": site.commands[spec], "timeout": _TIMEOUT_SECONDS}
        made.append(JsonItemWire(hooks, ("hooks", event), handler, site.marker))
    if site.status_line:
        line = {"type": "command", "command": site.commands[Spec.RENDER]}
        made.append(JsonKeyWire(cli_config_path(site.env), ("statusLine",), line, status_command=True))
    return [*made, *_kit(site)]


def _kit(site: Site) -> list[Wire]:
    folder, kit = cursor_home(site.env), site.kit
    lent = any(host in site.hosts and not site.env.get(variable) for host, variable in _SKILL_LENDERS.items())
    return [
        *skill_files(() if lent else kit.skills, folder / "skills", shared=True),
        *(
            FileWire(folder / "commands" / f"{prefixed(one.name)}.md", _command(one.text))
            for one in kit.commands
        ),
        *(FileWire(folder / "agents" / f"{prefixed(one.name)}.md", _subagent(one)) for one in kit.subagents),
        *(
            JsonKeyWire(folder / "mcp.json", ("mcpServers", one.name), server_entry(one), default=True)
            for one in kit.servers
        ),
    ]


def _command(text: str) -> bytes:
    # Cursor has no placeholder: it adds what was typed after the text.
    return f"{text.replace('$ARGUMENTS', '').strip()}\n".encode()


def _subagent(agent: Subagent) -> bytes:
    fields = {
        "name": prefixed(agent.name),
        "description": agent.description,
        "model": "fast" if agent.tier == "cheap" else "inherit",
        "readonly": agent.read_only,
    }
    return markdown(fields, agent.instructions)
