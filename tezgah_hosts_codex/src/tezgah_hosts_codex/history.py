"""Codex's past sessions. A subagent has a file of its own, which is read with its parent's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from attrs import evolve

from tezgah_core.sdk import actions as act
from tezgah_core.sdk import jsonl
from tezgah_core.sdk.command_hooks import result_text
from tezgah_core.sdk.events import Ending, Outcome, Prompt, Session, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.transcripts import Moment, Torn, Transcript
from tezgah_hosts_codex.folders import codex_home
from tezgah_hosts_codex.rollout import outcome_of
from tezgah_hosts_codex.tools import PATCH, SHELL, command_text


def past_sessions(env: Environment) -> Iterator[Transcript]:
    families: dict[str, list[Path]] = defaultdict(list)
    for name in ("sessions", "archived_sessions"):
        # A name starts with its time, so a parent comes before its subagents.
        for path in sorted((codex_home(env) / name).rglob("*.jsonl")):
            try:
                families[_session(path, next(jsonl.rows(path), None)).id].append(path)
            except OSError:
                continue
    return jsonl.session_transcripts(families.values(), _moments)


def _session(path: Path, first_row: object) -> Session:
    match first_row:
        case {"type": "session_meta", "payload": dict(meta)}:
            own = str(meta.get("id") or path.stem)
            top = str(meta.get("session_id") or own)
            return Session(top, Path(str(meta.get("cwd") or path.parent)), own if own != top else None)
    return Session(path.stem, path.parent)


def _moments(path: Path) -> Iterator[Moment | Torn]:
    session, time, reply = _session(path, next(jsonl.rows(path), None)), 0.0, None
    for row in jsonl.rows(path):
        event: Prompt | ToolResult | TurnEnd | None = None
        match row:
            case Torn():
                yield row
            case {"type": "turn_context", "payload": {"cwd": str(cwd)}}:
                session = evolve(session, cwd=Path(cwd))
            case {"payload": {"type": "item_completed", "item": {"type": "AgentMessage"} as item}}:
                reply = result_text(item)
            case {"payload": {"type": "item_completed", "item": dict(item)}}:
                event = _event(session, item)
            case {"payload": {"type": "user_message", "message": str(text)}}:
                event = Prompt(session, text)
            case {"payload": {"type": "task_complete"} as end}:
                event, reply = TurnEnd(session, result_text(end.get("last_agent_message")) or reply), None
        # A subagent's brief is no prompt, and its report is no reply to the user.
        if event and isinstance(row, dict) and (isinstance(event, ToolResult) or not session.agent):
            time = jsonl.seconds(row.get("timestamp"), time)
            yield Moment(time, event)


def _event(session: Session, item: dict[str, Any]) -> Prompt | ToolResult | None:
    name = str(item.get("id", ""))
    ending = Ending.OK if item.get("status", "completed") == "completed" else Ending.FAILED
    match item:
        case {"type": "UserMessage"}:
            return Prompt(session, result_text(item))
        case {"type": "CommandExecution"} if item.get("source") != "user_shell":
            there = evolve(session, cwd=_folder(item.get("cwd")) or session.cwd)
            command = act.RunShell(command_text(item.get("command")) or "")
            return ToolResult(ToolCall(there, name, SHELL, (command,)), outcome_of(item))
        case {"type": "FileChange", "changes": dict(changes)}:
            written = tuple(
                action for path, change in changes.items() for action in _written(Path(path), change)
            )
            return ToolResult(ToolCall(session, name, PATCH, written), Outcome(ending))
        case {"type": "McpToolCall", "server": str(server), "tool": str(tool)}:
            given = item.get("arguments")
            asked = act.CallMcp(server, tool, given if isinstance(given, dict) else {})
            return ToolResult(ToolCall(session, name, f"mcp__{server}__{tool}", (asked,)), Outcome(ending))
    return None


def _written(path: Path, change: object) -> Iterator[act.Action]:
    match change:
        case {"type": "add", "content": str(content)}:
            yield act.WriteFile(path, content)
        case {"type": "delete"}:
            yield act.DeleteFile(path)
        case {"unified_diff": str(diff), **rest}:
            lines, moved_to = diff.splitlines(), rest.get("move_path")
            old, new = ("\n".join(line[1:] for line in lines if line.startswith(mark)) for mark in "-+")
            if moved_to:
                yield act.DeleteFile(path)
            yield act.EditFile(Path(str(moved_to or path)), old, new)


def _folder(address: object) -> Path | None:
    if not isinstance(address, str):
        return None
    from urllib.request import url2pathname

    return Path(url2pathname(urlsplit(address).path) if address.startswith("file:") else address)
