"""How a call or a background job ended, from what dsh shows of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Session, ToolCall, ToolResult
from tezgah_core.sdk.shims import text_of
from tezgah_hosts_dsh.tools import SHELLS

_EXIT = re.compile(r"exit code: (\d+)")
_STARTED = "started background job "
_CUT_SHORT = ("[timed out after ", "[killed by signal: ")


def results(call: ToolCall, arguments: object, result: Mapping[str, Any]) -> Iterator[ToolResult | JobEnd]:
    """The call's result, then the end of a job that it read: dsh sends no notice of such a job."""
    output = text_of(result.get("content") or "")
    yield _result(call, result, output)
    match call.tool, arguments:
        case "job_output", {"job_id": str(job)} if not result.get("isError"):
            if outcome := _settled(output):
                yield JobEnd(call.session, job, outcome)


def _result(call: ToolCall, result: Mapping[str, Any], output: str) -> ToolResult:
    if call.tool not in SHELLS:
        return ToolResult(call, Outcome(Ending.FAILED if result.get("isError") else Ending.OK, None, output))
    # `isError` stays false whatever the exit code. It is true when the command did not run.
    match result.get("value"):
        case {"kind": "background", "jobId": str(job)}:
            return ToolResult(call, Outcome(Ending.RUNNING, None, output), job)
        case {"timedOut": True} | {"aborted": True}:
            pass
        case {"exitCode": int(code)}:
            return ToolResult(call, Outcome.exited(code, output))
    return ToolResult(call, Outcome(Ending.UNKNOWN, None, output))


def logged_value(arguments: object, result: Mapping[str, Any]) -> dict[str, object]:
    """A shell result's `value`, which the session log drops. Its closing lines say the same."""
    text = text_of(result.get("content"))
    closing = text.rsplit("\n", 2)[-2:]
    if result.get("isError") or any(line.startswith(_CUT_SHORT) for line in closing):
        return {}
    if isinstance(arguments, dict) and arguments.get("run_in_background"):
        return {"kind": "background", "jobId": text.removeprefix(_STARTED)}
    code = _EXIT.fullmatch(closing[-1][1:-1])
    return {"exitCode": int(code[1]) if code else 0}


def noticed_job(session: Session, message: Mapping[str, Any]) -> JobEnd | None:
    """The job that a completion notice is about. The notice holds its status, and none of its output."""
    match message:
        case {"source": {"kind": "plugin", "plugin": "tool-jobs"}, "content": content}:
            text = text_of(content)
            if text.startswith("background job ") and (outcome := _settled(text)):
                return JobEnd(session, text.split()[2], Outcome(outcome.ending, outcome.exit_code))
    return None


def _settled(text: str) -> Outcome | None:
    """From the closing `[status: completed, exit code: 0]`. None while the job runs."""
    output, found, status = text.rpartition("[status: ")
    if not found or status.startswith(("running", "stopping")):
        return None
    code = _EXIT.search(status) if status.startswith("completed") else None
    return Outcome.exited(int(code[1]) if code else None, output)
