"""Turns a tool call into effects."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from tezgah_core.sdk import actions as act
from tezgah_core.sdk.effects import Reading, Remove, Write
from tezgah_core.sdk.events import ToolCall
from tezgah_core.sdk.native import Environment
from tezgah_core.shell.limits import OverLimitError
from tezgah_core.shell.state import Findings, Flow, Shell, locate


def read_call(call: ToolCall, env: Environment) -> Reading:
    return read_actions(call.actions, call.session.cwd, env)


def read_actions(actions: Iterable[act.Action], cwd: Path, env: Environment) -> Reading:
    found = Findings(env)
    try:
        for action in actions:
            _read(action, cwd, found)
    except OverLimitError as error:
        return Reading(complete=False, over_limit=str(error))
    return Reading(tuple(found.effects), found.read_only, found.complete)


def _read(action: act.Action, cwd: Path, found: Findings) -> None:
    """Each kind of action loads its own module, so that an edit does not wait for the parser."""
    match action:
        case act.RunShell():
            shell = _new_shell(_place(action.cwd or Path(), cwd, found), found)
            shell.variables, shell.exported = dict(action.env), frozenset(action.env)
            shell.walker.script(action.command, shell, Flow())
        case act.RunCode():
            from tezgah_core.shell.inline import read_code

            read_code(action.language, action.code, _new_shell(cwd, found))
        case act.WriteFile():
            found.add(Write(_place(action.path, cwd, found), action.content, whole=True))
        case act.EditFile():
            found.add(Write(_place(action.path, cwd, found), action.new, action.old))
        case act.DeleteFile():
            path = _place(action.path, cwd, found)
            found.add(Remove(path, recursive=os.path.isdir(path)))
        case act.ApplyPatch():
            _read_patch(action.text, cwd, found)
        case act.CallMcp():
            from tezgah_core.shell.mcp import actions_of

            for inner in actions_of(action):
                _read(inner, cwd, found)
        case act.Opaque() | act.Spawn():
            found.read_only = False


def _read_patch(text: str, cwd: Path, found: Findings) -> None:
    from tezgah_core.shell.patches import read_patch

    changes = read_patch(text, cwd)
    for change in changes:
        found.add(change)
    if not changes:
        found.unreadable()


def _new_shell(cwd: Path, found: Findings) -> Shell:
    from tezgah_core.shell.walker import ScriptWalker

    return Shell(found, ScriptWalker(), cwd)


def _place(path: Path, cwd: Path, found: Findings) -> Path:
    """Hosts expand a leading `~` in a tool's path."""
    if path.parts[:1] == ("~",) and (home := found.env.get("HOME")):
        return locate(cwd, Path(home, *path.parts[1:]))
    return locate(cwd, path)
