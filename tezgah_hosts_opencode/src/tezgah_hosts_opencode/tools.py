"""opencode's tools as neutral actions, and their results as outcomes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.events import Ending, Outcome
from tezgah_core.sdk.shims import text_of

_SHELL = "bash"
_HARMLESS = frozenset(
    {"glob", "list", "lsp", "todowrite", "todoread", "question", "invalid", "plan_enter", "plan_exit"}
    | {"StructuredOutput"}
)


def actions(tool: str, arguments: object) -> tuple[act.Action, ...]:
    given = arguments if isinstance(arguments, dict) else {}
    return () if tool in _HARMLESS else (_changing(tool, given) or _other(tool, given),)


def _changing(tool: str, given: Mapping[str, Any]) -> act.Action | None:
    match tool, given:
        case "bash", {"command": str(command)}:
            workdir = given.get("workdir")
            return act.RunShell(command, Path(workdir) if workdir and isinstance(workdir, str) else None)
        case "write", {"filePath": str(path), "content": str(content)}:
            return act.WriteFile(Path(path), content)
        case "edit", {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
            return act.EditFile(Path(path), old, new)
        case "apply_patch" | "patch", {"patchText": str(text)}:
            return act.ApplyPatch(text)
    return None


def _other(tool: str, given: Mapping[str, Any]) -> act.Action:
    match tool, given:
        case "read", {"filePath": str(path)}:
            return act.ReadFile(Path(path))
        case "grep", {"pattern": str(pattern)}:
            return act.Search(pattern)
        case "skill", {"name": str(name)}:
            return act.LoadSkill(name)
        case "task", {"subagent_type": str(kind)}:
            return act.Spawn(kind)
        case "webfetch" | "websearch" | "codesearch", {"url": str(target)} | {"query": str(target)}:
            return act.Fetch(target)
    # An MCP tool is named SERVER_TOOL, with no prefix to tell it by.
    server, _, name = tool.partition("_")
    return act.CallMcp(server, name, given) if name else act.Opaque()


def outcome(tool: str, result: Mapping[str, Any]) -> Outcome:
    """`result` is the after-hook's output, or the state of a tool part."""
    if result.get("status") == "error":
        # A shell call ends so when it was refused or interrupted, never when its command failed.
        return Outcome(
            Ending.UNKNOWN if tool == _SHELL else Ending.FAILED, None, str(result.get("error", ""))
        )
    output = text_of(result.get("output") or result.get("content") or "")
    match tool, result:
        case "bash", {"metadata": {"exit": int(code)}}:
            return Outcome.exited(code, output)
        case ("bash", _) | (_, {"status": "pending" | "running"}):
            return Outcome(Ending.UNKNOWN, None, output)
    return Outcome(Ending.FAILED if result.get("isError") else Ending.OK, None, output)
