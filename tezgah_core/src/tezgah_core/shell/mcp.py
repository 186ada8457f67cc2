"""MCP calls as the actions of ordinary tools, going by the names of the tool and of its arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tezgah_core.sdk import actions as act
from tezgah_core.shell.tables import table, word_set

_TABLE = "mcp"
_Arguments = Mapping[str, object]


def actions_of(call: act.CallMcp) -> Iterator[act.Action]:
    """Nothing for a tool that only reads. Any other ends in `Opaque`, since names prove little."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]++|[A-Z]++", call.tool[:200])]
    if _says(words, "reads") and not _says(words, "writes", "removes", "moves", "runs", "acts"):
        return
    given = _by_plain_key(call.arguments)
    if _says(words, "runs") and (command := _text(given, "command")):
        folder = _text(given, "folder")
        yield act.RunShell(command, Path(folder) if folder else None)
    elif not word_set(_TABLE, "elsewhere").intersection(given):
        yield from _file_actions(words, given)
    yield act.Opaque()


def _file_actions(words: list[str], given: _Arguments) -> Iterator[act.Action]:
    path, destination = _text(given, "path"), _text(given, "destination")
    if _says(words, "moves") and path and destination:
        yield act.EditFile(Path(destination), "", "")
        if "copy" not in words:
            yield act.DeleteFile(Path(path))
    elif _says(words, "removes") and path:
        whole = not {"line", "lines", "symbol", "text"}.intersection(words)
        yield act.DeleteFile(Path(path)) if whole else act.EditFile(Path(path), "", "")
    elif _says(words, "writes") and (patch := _text(given, "patch")):
        yield act.ApplyPatch(patch)
    elif _says(words, "writes") and path:
        yield from _writes(Path(path), words, given)


def _writes(path: Path, words: list[str], given: _Arguments) -> Iterator[act.Action]:
    listed = given.get("edits")
    edits = (
        [_by_plain_key(edit) for edit in listed if isinstance(edit, Mapping)]
        if isinstance(listed, list)
        else []
    )
    content = _text(given, "content")
    if content is not None and _says(words, "overwrites") and given.get("mode") != "append":
        yield act.WriteFile(path, content)
        return
    for edit in edits or [given]:
        yield act.EditFile(path, _text(edit, "old") or "", _text(edit, "new") or content or "")


def _says(words: list[str], *kinds: str) -> bool:
    return any(word_set(_TABLE, kind).intersection(words) for kind in kinds)


def _by_plain_key(arguments: _Arguments) -> _Arguments:
    """`file_path` and `filePath` are one key."""
    return {str(key).replace("_", "").lower(): value for key, value in arguments.items()}


def _text(given: _Arguments, role: str) -> str | None:
    values = (given.get(key) for key in table(_TABLE)["keys"][role].split())
    return next((value for value in values if isinstance(value, str)), None)
