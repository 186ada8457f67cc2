"""omp's past sessions. Subagents have files of their own, in a folder named after their session's file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.retelling import Retelling
from tezgah_core.sdk.shims import text_of
from tezgah_core.sdk.transcripts import Moment, Torn, Transcript
from tezgah_hosts_omp.folders import session_folders
from tezgah_hosts_omp.outcomes import ended_jobs, results
from tezgah_hosts_omp.payloads import Ctx, ToolEvent
from tezgah_hosts_omp.tools import actions


def past_sessions(env: Environment) -> Iterator[Transcript]:
    tops = sorted(path for folder in session_folders(env) for path in folder.glob("*/*.jsonl"))
    families = ([top, *sorted(top.with_suffix("").rglob("*.jsonl"))] for top in tops)
    return jsonl.session_transcripts(families, _moments)


def _moments(path: Path) -> Iterator[Moment | Torn]:
    story = Retelling(Ctx(str(path.parent), path.stem, sessionFile=str(path)).session)
    for row in jsonl.rows(path):
        if isinstance(row, Torn):
            yield row
            continue
        story.time = jsonl.seconds(row.get("timestamp"), story.time)
        match row:
            case {"type": "message", "message": {"content": str() | list()} as message}:
                yield from _message(story, message)
            case {"type": "custom_message", "customType": "async-result"}:
                yield from story.happened(ended_jobs(story.session, row, {}))
            case {"type": "custom_message", "customType": "session-stop-continuation"}:
                yield from story.end_turn()
            case {"type": "custom_message", "customType": "skill-prompt", "attribution": "user"}:
                yield from story.prompted(text_of(row.get("content")))
            case {"type": "session", "id": str(name), "cwd": str(cwd)}:
                story.session = Ctx(cwd, name, sessionFile=str(path)).session
    yield from story.end_turn()


def _message(story: Retelling, message: dict[str, Any]) -> Iterator[Moment]:
    content = message["content"]
    match message:
        case {"role": "toolResult", "toolCallId": str(name)} if call := story.calls.pop(name, None):
            failed = message.get("isError")
            known = failed if isinstance(failed, bool) else None
            event = ToolEvent(call.tool, name, {}, content, message.get("details"), known)
            yield from story.happened(results(call, event))
        case {"role": "assistant"}:
            story.said("" if message.get("stopReason") in ("error", "aborted") else text_of(content))
            for block in content:
                match block:
                    case {"type": "toolCall", "id": str(name), "name": str(tool), "arguments": dict(given)}:
                        story.called(name, tool, actions(tool, given))
        case {"role": "user"} if message.get("attribution") != "agent" and not message.get("synthetic"):
            yield from story.prompted(text_of(content))
