"""The `edit` tool, whose input depends on omp's edit mode."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import actions as act

_HEADER = re.compile(r"^(?:\[(.+)\]|¶+(.+?))\r?$", re.MULTILINE)
_TAG = re.compile(r"#[0-9a-fA-F]{4}$")
_ENVELOPE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: ", re.MULTILINE)


def edit_actions(given: Mapping[str, Any]) -> tuple[act.Action, ...]:
    return tuple(_edits(given)) or (act.Opaque(),)


def _edits(given: Mapping[str, Any]) -> Iterator[act.Action]:
    match given:
        case {"input": str(text)} | {"_input": str(text)}:
            yield from [act.ApplyPatch(text)] if _ENVELOPE.search(text) else _anchored(text)
        case {"path": str(path), "old_string": str(old), "new_string": str(new)}:
            yield act.EditFile(Path(path), old, new)
        case {"path": str(path), "edits": list(edits)}:
            for edit in edits:
                yield from _entry(Path(path), edit)


def _entry(path: Path, edit: object) -> Iterator[act.Action]:
    match edit:
        case {"old_string": str(old), "new_string": str(new)}:
            yield act.EditFile(path, old, new)
        case {"op": "delete"}:
            yield act.DeleteFile(path)
        case {"op": "create", "diff": str(content)}:
            yield act.WriteFile(path, content)
        case dict():
            lines = str(edit.get("diff") or "").splitlines()
            yield from _changed(path, _marked(lines, "-"), _marked(lines, "+"), edit.get("rename"))


def _anchored(text: str) -> Iterator[act.Action]:
    """The default mode: a `[PATH#TAG]` header for each file, then operations on line numbers."""
    _, *parts = _HEADER.split(text.lstrip("\ufeff"))
    for bracketed, legacy, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = Path(_TAG.sub("", (bracketed or legacy).strip()).strip("\"'"))
        lines = body.splitlines()
        if any(line.strip() == "REM" for line in lines):
            yield act.DeleteFile(path)
        else:
            yield from _changed(path, "", _marked(lines, "+"), _marked(lines, "MV ").strip(" \"'"))


def _changed(path: Path, old: str, new: str, moved_to: object) -> Iterator[act.Action]:
    if moved_to:
        yield act.DeleteFile(path)
    yield act.EditFile(Path(str(moved_to)) if moved_to else path, old, new)


def _marked(lines: list[str], mark: str) -> str:
    return "\n".join(line.removeprefix(mark) for line in lines if line.startswith(mark))
