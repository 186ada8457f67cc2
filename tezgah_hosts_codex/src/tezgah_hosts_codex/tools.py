"""Codex's tools as neutral actions. It has none for reading or searching: both arrive as shell calls."""

from __future__ import annotations

import shlex

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.command_hooks import mcp_names
from tezgah_core.sdk.errors import PayloadError

SHELL = "Bash"
PATCH = "apply_patch"

_HARMLESS = frozenset(
    {"update_plan", "request_user_input", "view_image", "tool_search", "sleep", "wait"}
    | {"wait_agent", "list_agents", "send_message", "send_input", "followup_task", "interrupt_agent"}
    | {"close_agent", "resume_agent", "list_mcp_resources", "list_mcp_resource_templates"}
)
_SHELL_PROGRAM_FLAGS = ("-c", "-lc", "-Command")


def actions(tool: str, given: object) -> tuple[act.Action, ...]:
    # The default model's tools carry their namespace with no separator.
    name = tool.removeprefix("collaboration")
    fields = given if isinstance(given, dict) else {"command": given}
    if name in _HARMLESS:
        return ()
    if name.startswith("mcp__"):
        return (act.CallMcp(*mcp_names(name), fields),)
    if name == "spawn_agent":
        return (act.Spawn(str(fields.get("agent_type") or "")),)
    if name == "web_search":
        return (act.Fetch(str(fields.get("query") or "")),)
    if name not in (SHELL, PATCH):
        return (act.Opaque(),)
    if (command := command_text(fields.get("command"))) is None:
        raise PayloadError(f"the payload is not a known one: {tool} has no command")
    return (act.RunShell(command) if name == SHELL else act.ApplyPatch(command),)


def command_text(command: object) -> str | None:
    """A command line, from itself or from the arguments with which it was run."""
    match command:
        case str():
            return command
        case [str(), str(flag), str(line)] if flag in _SHELL_PROGRAM_FLAGS:
            return line
        case [_, *_]:
            return shlex.join(map(str, command))
    return None
