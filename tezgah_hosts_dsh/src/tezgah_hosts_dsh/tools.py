"""dsh's tools as neutral actions."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import actions as act

SHELLS = ("bash", "pwsh")
_HARMLESS = frozenset(
    {"glob", "read_image", "todo_write", "ask_user_question", "exit_plan_mode", "report", "send_message"}
    | {"job_output", "job_list", "job_kill", "create_goal", "get_goal", "update_goal", "interrupt_agent"}
    | {"list_agents", "cordis_inspect_list", "cordis_inspect_query", "cordis_inspect_self"}
)


def actions(tool: str, arguments: object) -> tuple[act.Action, ...]:
    given = arguments if isinstance(arguments, dict) else {}
    if tool in _HARMLESS:
        return ()
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return (act.CallMcp(server, name, given),)
    return (_editor(given) if tool == "str_replace_editor" else _action(tool, given),)


def _action(tool: str, given: Mapping[str, Any]) -> act.Action:
    match tool, given:
        case _, {"command": str(command)} if tool in SHELLS:
            workdir = given.get("workdir")
            return act.RunShell(command, Path(workdir) if workdir and isinstance(workdir, str) else None)
        case "write", {"file_path": str(path), "content": str(content)}:
            return act.WriteFile(Path(path), content)
        case "edit", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            return act.EditFile(Path(path), old, new)
        case "read", {"file_path": str(path)}:
            return act.ReadFile(Path(path))
        case "grep", {"pattern": str(pattern)}:
            return act.Search(pattern)
        case "skill", {"name": str(name)}:
            return act.LoadSkill(name)
        case "subagent" | "subagent_fork", _:
            return act.Spawn()
        case "web_fetch" | "web_search", _:
            return act.Fetch(str(given.get("url") or given.get("query") or given.get("queries") or ""))
        case "run_code", {"code": str(code)}:
            return act.RunCode("javascript", code)
    return act.Opaque()


def _editor(given: Mapping[str, Any]) -> act.Action:
    """Its `command` names an operation, and is no shell line."""
    match given:
        case {"command": "view", "path": str(path)}:
            return act.ReadFile(Path(path))
        case {"command": "create", "path": str(path), "file_text": str(content)}:
            return act.WriteFile(Path(path), content)
        case {"path": str(path)}:
            return act.EditFile(Path(path), str(given.get("old_str") or ""), str(given.get("new_str") or ""))
    return act.Opaque()
