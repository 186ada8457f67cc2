"""One line that tells the user which call is meant."""

from __future__ import annotations

from tezgah_core.sdk.actions import Action, CallMcp, DeleteFile, EditFile, RunShell, WriteFile
from tezgah_core.sdk.events import ToolCall


def summarise(call: ToolCall) -> str:
    return "; ".join(_describe(call.tool, action) for action in call.actions) or call.tool


def _describe(tool: str, action: Action) -> str:
    match action:
        case RunShell():
            return action.command
        case WriteFile() | EditFile() | DeleteFile():
            return f"{tool} {action.path}"
        case CallMcp():
            return f"{action.server}: {action.tool}"
    return tool
