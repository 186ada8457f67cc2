"""How a call or a background command ended. No payload of Claude Code has a field for the exit code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk.command_hooks import result_text
from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Session, ToolCall, ToolResult
from tezgah_hosts_claude.tools import SHELLS

EXIT = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\n?")

_TAIL_SIZE = 64_000
_TIMED_OUT = re.compile(r"^Command timed out after ", re.MULTILINE)
_NOTIFICATION = "<task-notification>"
# At the end of the summary, since the command that it quotes may say anything.
_JOB_EXIT = re.compile(r"exit code (-?\d+)(?:: [^\n\"]{0,80})?\)?\Z")


def failure(call: ToolCall, error: str, interrupted: bool) -> ToolResult:
    found = EXIT.match(error) if call.tool in SHELLS else None
    code, output = (int(found[1]), error[found.end() :]) if found else (None, error)
    # A command that timed out gets the number of the signal that killed it, which is not its result.
    if interrupted or (code in (None, 137, 143) and _TIMED_OUT.search(output)):
        return _unknown(call, output)
    return ToolResult(call, Outcome(Ending.FAILED, code or None, output))


def success(call: ToolCall, response: object) -> Iterator[ToolResult | JobEnd]:
    """What PostToolUse reports, which for a command is not always a success."""
    fields = response if isinstance(response, dict) else {}
    if call.tool in SHELLS:
        yield _command(call, fields, result_text(response)) if response is not None else _unknown(call)
    elif call.tool == "Monitor":
        yield _unknown(call)
    else:
        yield ToolResult(call, Outcome(Ending.OK, None, result_text(response)))
    match call.tool, fields:
        case "TaskOutput", {"task": {"task_id": str(job), "exitCode": int(code)} as task}:
            yield JobEnd(call.session, job, Outcome.exited(code, result_text(task.get("output"))))


def _command(call: ToolCall, fields: Mapping[str, Any], text: str) -> ToolResult:
    output = _saved_output(fields.get("persistedOutputPath")) or "\n".join(
        filter(None, (text, result_text(fields.get("stdout")), result_text(fields.get("stderr"))))
    )
    if job := fields.get("backgroundTaskId"):
        return ToolResult(call, Outcome(Ending.RUNNING, None, output), str(job))
    if fields.get("interrupted") or fields.get("timedOutAfterMs"):
        return _unknown(call, output)
    # Exit 1 is reported as a success when the line ends in grep or diff, even if an earlier command failed.
    excused = fields.get("returnCodeInterpretation") or fields.get("exitMeaning")
    return ToolResult(call, Outcome.exited(1 if excused else 0, output))


def _unknown(call: ToolCall, output: str = "") -> ToolResult:
    return ToolResult(call, Outcome(Ending.UNKNOWN, None, output))


def is_notification(prompt: str) -> bool:
    return prompt.lstrip().startswith(_NOTIFICATION)


def ended_jobs(session: Session, prompt: str) -> Iterator[JobEnd]:
    # A subagent's report or a monitor's event is free text, and may quote a notification.
    for opening, closing in (("<result>", "</result>"), ("<event>", "</event>")):
        before, _, rest = prompt.partition(opening)
        prompt = before + rest.rpartition(closing)[2]
    for notice in prompt.split(_NOTIFICATION)[1:]:
        summary, status = _element(notice, "summary"), _element(notice, "status")
        if not summary.startswith("Background command") or status in ("", "running"):
            continue
        found = _JOB_EXIT.search(summary[-120:]) if status in ("completed", "failed") else None
        code = int(found[1]) if found else None
        output = _saved_output(_element(notice, "output-file"))
        yield JobEnd(session, _element(notice, "task-id"), Outcome.exited(code, output))


def _element(notice: str, name: str) -> str:
    return notice.partition(f"<{name}>")[2].rpartition(f"</{name}>")[0].strip()


def _saved_output(path: object) -> str:
    """A long or background output is kept in a file. A runner's summary is at its end."""
    if not (path and isinstance(path, str)):
        return ""
    from tezgah_core.sdk.jsonl import tail

    return tail(Path(path), _TAIL_SIZE).decode(errors="replace")
