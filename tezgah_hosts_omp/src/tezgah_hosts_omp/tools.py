"""omp's tools as neutral actions."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import actions as act
from tezgah_hosts_omp.edits import edit_actions

_HARMLESS = frozenset(
    {"glob", "ast_grep", "todo", "ask", "think", "yield", "goal", "checkpoint", "rewind", "context_notes"}
    | {"new_context", "recall", "retain", "reflect", "memory_edit"}
)
_LANGUAGES = {"js": "javascript", "py": "python"}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://")
_LINE_SELECTOR = re.compile(r":(raw|L?\d[\dL,+-]*)$")


def actions(tool: str, given: Mapping[str, Any]) -> tuple[act.Action, ...]:
    if tool in _HARMLESS:
        return ()
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("_")
        return (act.CallMcp(server, name, given),)
    if tool == "edit":
        return edit_actions(given)
    if tool == "hub":
        return _hub(given)
    if tool == "github":
        # Its fields are those of a GitHub server's tools: a title and body, a branch, `force`.
        return (act.CallMcp("github", str(given.get("op")), given),)
    return _other(tool, given)


def _other(tool: str, given: Mapping[str, Any]) -> tuple[act.Action, ...]:
    match tool, given:
        case "bash", {"command": str(command)}:
            return (_shell(command, given),)
        case "eval", {"language": str(language), "code": str(code)}:
            return (act.RunCode(_LANGUAGES.get(language, language), code),)
        case "read", {"path": str(path)}:
            return _read(path)
        case "write", {"path": str(path), "content": str(content)}:
            return _write(path, content)
        case "ast_edit", {"paths": list(paths), "ops": list(ops)}:
            new = "\n".join(str(op.get("out", "")) for op in ops if isinstance(op, dict))
            return tuple(act.EditFile(Path(str(path)), "", new) for path in paths)
        case "grep", {"pattern": str(pattern)}:
            return (act.Search(pattern),)
        case "web_search", {"query": str(query)}:
            return (act.Fetch(query),)
        case "task", _:
            tasks = given.get("tasks") or [given]
            return tuple(act.Spawn(str(task.get("agent") or "")) for task in tasks if isinstance(task, dict))
    return (act.Opaque(),)


def _shell(command: str, given: Mapping[str, Any]) -> act.RunShell:
    cwd, env = given.get("cwd"), given.get("env")
    variables = {name: str(value) for name, value in env.items()} if isinstance(env, dict) else {}
    return act.RunShell(command, Path(cwd) if cwd and isinstance(cwd, str) else None, variables)


def _hub(given: Mapping[str, Any]) -> tuple[act.Action, ...]:
    match given:
        case {"op": "start", "application": str(program)}:
            return (_shell(shlex.join([program, *map(str, given.get("args") or ())]), given),)
        case {"op": "send", "name": str(), "text": str(typed)}:
            # The process that reads it may be a shell.
            return (act.RunShell(typed),)
        case {"op": "restart"}:
            return (act.Opaque(),)
    return ()


def _read(path: str) -> tuple[act.Action, ...]:
    if path.startswith("skill://"):
        return (act.LoadSkill(path.removeprefix("skill://").partition("/")[0]),)
    if path.startswith(("http://", "https://", "issue://", "pr://")):
        return (act.Fetch(path),)
    path = path.removeprefix("file://")
    return () if _SCHEME.match(path) else (act.ReadFile(Path(_LINE_SELECTOR.sub("", path))),)


def _write(path: str, content: str) -> tuple[act.Action, ...]:
    if path.startswith("xd://mcp__"):
        # Only the wrapper: the call itself follows as an event of its own.
        return ()
    path = path.removeprefix("file://")
    return (act.Opaque(),) if _SCHEME.match(path) else (act.WriteFile(Path(path), content),)
