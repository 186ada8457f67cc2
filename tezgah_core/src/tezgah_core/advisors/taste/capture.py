"""Appends prompts and edits to `.tezgah/taste/signals.jsonl`."""

from __future__ import annotations

import json
import time

from tezgah_core.evidence.calls import CallEnded, CallNames
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.actions import ApplyPatch, EditFile, WriteFile
from tezgah_core.sdk.events import Ending, Prompt, ToolResult
from tezgah_core.workspace.store import find_workspace

FORMAT = 1
PROMPT_LIMIT = 2_000
_EDIT_LIMIT = 4_000


def capture_prompt(visit: Visit, prompt: Prompt) -> None:
    _append(visit, [{"kind": "prompt", "prompt": excerpt(prompt.text, PROMPT_LIMIT)}])


def capture_edits(visit: Visit, result: ToolResult) -> None:
    rows: list[dict[str, object]] = []
    for action in result.call.actions if result.outcome.ending is Ending.OK else ():
        match action:
            case EditFile(path=path, old=old, new=new):
                rows.append(_edit(str(path), old, new))
            case WriteFile(path=path, content=content):
                rows.append(_edit(str(path), "", content))
            case ApplyPatch(text=text):
                rows.append(_edit("", "", text))
    if rows:
        ended = visit.ledger.latest(CallEnded, tag=CallNames.of(result.call).signature)
        _append(visit, [*rows, {"kind": "after", "checkpoint": ended.record.after if ended else None}])


def _edit(path: str, old: str, new: str) -> dict[str, object]:
    return {"kind": "edit", "path": path, "old": excerpt(old, _EDIT_LIMIT), "new": excerpt(new, _EDIT_LIMIT)}


def _append(visit: Visit, rows: list[dict[str, object]]) -> None:
    if visit.dry or not (workspace := find_workspace(visit.scope)):
        return
    common = {"version": FORMAT, "time": round(time.time()), "session": visit.origin.session}
    (workspace / "taste").mkdir(mode=0o700, exist_ok=True)
    # One unbuffered write, so that sessions do not interleave.
    with (workspace / "taste/signals.jsonl").open("ab", buffering=0) as file:
        file.write("".join(f"{json.dumps({**common, **row})}\n" for row in rows).encode())
