"""Claude Code's past sessions. A subagent has a file of its own, which is read with its parent's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import define, field

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.actions import Opaque
from tezgah_core.sdk.command_hooks import result_text
from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Prompt, Session, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.transcripts import Moment, Torn, Transcript
from tezgah_hosts_claude import outcomes
from tezgah_hosts_claude.folders import config_folder
from tezgah_hosts_claude.tools import SHELLS, actions

_INTERRUPTED = "[Request interrupted"
_STOP_FEEDBACK = "Stop hook feedback"
_BACKGROUNDED = re.compile(r"Command [^\n]{0,120}background[^\n]{0,20}ID: (\w+)")
_NOT_TYPED = ("<local-command-", "<bash-", _INTERRUPTED, _STOP_FEEDBACK)


def past_sessions(env: Environment) -> Iterator[Transcript]:
    tops = (config_folder(env) / "projects").glob("*/*.jsonl")
    families = ([top, *top.with_suffix("").glob("subagents/**/agent-*.jsonl")] for top in sorted(tops))
    return jsonl.session_transcripts(families, _moments)


def _moments(path: Path) -> Iterator[Moment | Torn]:
    reader = _Reader(Session(path.stem, path.parent))
    for row in jsonl.rows(path):
        match row:
            case Torn():
                yield row
            case {"type": "assistant" | "user", "message": {"content": str() | list() as content}}:
                reader.locate(row)
                blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
                if row["type"] == "assistant":
                    reader.said(row, blocks)
                else:
                    yield from reader.heard(row, blocks)
            case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt}}:
                reader.locate(row)
                yield from reader.prompted(result_text(prompt))
    yield from reader.end_turn()


@define
class _Reader:
    """`reply` is what the model has said since its last call."""

    session: Session
    time: float = 0.0
    calls: dict[str, ToolCall] = field(factory=dict)
    reply: list[str] = field(factory=list)
    replied: Moment | None = None
    _where: tuple[object, ...] = ()

    def locate(self, row: jsonl.Row) -> None:
        self.time = jsonl.seconds(row.get("timestamp"), self.time)
        agent = (row.get("agentId") or "subagent") if row.get("isSidechain") else None
        where = (row.get("sessionId"), row.get("cwd"), agent)
        if where != self._where:
            self._where = name, cwd, _ = where
            self.session = Session(
                str(name or self.session.id), Path(str(cwd or self.session.cwd)), agent and str(agent)
            )

    def said(self, row: jsonl.Row, blocks: list[Any]) -> None:
        for block in blocks:
            match block:
                case {"type": "tool_use", "id": str(name), "name": str(tool)}:
                    self.calls[name] = self._call(name, tool, block.get("input"))
                    if not self.session.agent:
                        self.reply, self.replied = [], None
                case {"type": "text", "text": str(text)} if not (
                    self.session.agent or row.get("isApiErrorMessage")
                ):
                    self.reply.append(text)
                    self.replied = Moment(self.time, TurnEnd(self.session, "\n\n".join(self.reply)))

    def heard(self, row: jsonl.Row, blocks: list[Any]) -> Iterator[Moment]:
        results = [
            block for block in blocks if isinstance(block, dict) and block.get("type") == "tool_result"
        ]
        for block in results:
            if call := self.calls.pop(str(block.get("tool_use_id")), None):
                yield from (Moment(self.time, event) for event in _ended(call, block, row))
        if results or self.session.agent:
            return
        text = result_text(blocks)
        if text.startswith(_INTERRUPTED):
            self.reply, self.replied = [], None
        typed = not (row.get("isMeta") or row.get("isCompactSummary") or text.startswith(_NOT_TYPED))
        if typed or text.startswith(_STOP_FEEDBACK):
            yield from self.end_turn()
        if typed:
            yield from self.prompted(text)

    def prompted(self, text: str) -> Iterator[Moment]:
        if outcomes.is_notification(text):
            yield from (Moment(self.time, job) for job in outcomes.ended_jobs(self.session, text))
        elif not self.session.agent:
            yield Moment(self.time, Prompt(self.session, text))

    def end_turn(self) -> Iterator[Moment]:
        time = self.replied.time if self.replied else self.time
        yield from (Moment(time, ToolResult(call, Outcome(Ending.UNKNOWN))) for call in self.calls.values())
        if self.replied:
            yield self.replied
        self.calls, self.reply, self.replied = {}, [], None

    def _call(self, name: str, tool: str, given: object) -> ToolCall:
        try:
            return ToolCall(self.session, name, tool, actions(tool, given))
        except PayloadError:
            return ToolCall(self.session, name, tool, (Opaque(),))


def _ended(call: ToolCall, block: dict[str, Any], row: jsonl.Row) -> Iterator[ToolResult | JobEnd]:
    text, details = result_text(block.get("content")), row.get("toolUseResult")
    if block.get("is_error"):
        # A command that was refused is an error here too, though it never ran.
        never_ended = call.tool in SHELLS and not outcomes.EXIT.match(text)
        yield outcomes.failure(call, text, interrupted=never_ended)
    elif isinstance(details, dict):
        yield from outcomes.success(call, details)
    elif started := _BACKGROUNDED.match(text):
        # A subagent's rows have only the text that the model was shown.
        yield from outcomes.success(call, {"backgroundTaskId": started[1]})
    else:
        yield from outcomes.success(call, text)
