"""Claude Code's tools as neutral actions."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.command_hooks import mcp_names
from tezgah_core.sdk.errors import PayloadError

SHELLS = frozenset({"Bash", "PowerShell"})

_HARMLESS = frozenset(
    {"Glob", "LS", "LSP", "TodoWrite", "TodoRead", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode"}
    | {"TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput", "KillShell"}
    | {"ToolSearch", "SendMessage", "ListAgents", "ListMcpResourcesTool", "StructuredOutput"}
    | {"CronCreate", "CronDelete", "CronList", "ScheduleWakeup"}
)


def actions(tool: str, given: object) -> tuple[act.Action, ...]:
    if tool in _HARMLESS:
        return ()
    if not isinstance(given, dict):
        raise PayloadError(f"the payload is not a known one: the input of {tool} is not an object")
    if tool.startswith("mcp__"):
        return (act.CallMcp(*mcp_names(tool), given),)
    if tool in SHELLS and not isinstance(given.get("command"), str):
        raise PayloadError(f"the payload is not a known one: {tool} has no command")
    return _writes(tool, given) or (_other(tool, given),)


def _writes(tool: str, given: Mapping[str, Any]) -> tuple[act.Action, ...]:
    match tool, given:
        case "Write", {"file_path": str(path)}:
            return (act.WriteFile(Path(path), _text(given, "content")),)
        case "Edit", {"file_path": str(path)}:
            return (_edit(path, given),)
        case "MultiEdit", {"file_path": str(path), "edits": list(edits)}:
            return tuple(_edit(path, edit) for edit in edits if isinstance(edit, dict))
        case "NotebookEdit", {"notebook_path": str(path)}:
            return (act.EditFile(Path(path), "", _text(given, "new_source")),)
    return ()


def _other(tool: str, given: Mapping[str, Any]) -> act.Action:
    match tool, given:
        case "Bash" | "PowerShell" | "Monitor", {"command": str(command)}:
            return act.RunShell(command)
        case "Read", {"file_path": str(path)}:
            return act.ReadFile(Path(path))
        case "Grep", {"pattern": str(pattern)}:
            return act.Search(pattern)
        case "Agent" | "Task", _:
            return act.Spawn(_text(given, "subagent_type"))
        case "Skill", {"skill": str(name)}:
            return act.LoadSkill(name.removeprefix("/").removeprefix("tezgah:"))
        case ("WebFetch", {"url": str(target)}) | ("WebSearch", {"query": str(target)}):
            return act.Fetch(target)
        case "ReadMcpResourceTool", {"server": str(server)}:
            return act.CallMcp(server, "read_resource", given)
    return act.Opaque()


def _edit(path: str, given: Mapping[str, Any]) -> act.EditFile:
    return act.EditFile(Path(path), _text(given, "old_string"), _text(given, "new_string"))


def _text(given: Mapping[str, Any], key: str) -> str:
    value = given.get(key)
    return value if isinstance(value, str) else ""
