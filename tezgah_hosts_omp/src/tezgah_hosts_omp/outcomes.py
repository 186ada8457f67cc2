"""How a call or a background job ended, from what omp shows of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tezgah_core.sdk.events import Ending, JobEnd, Outcome, Session, ToolCall, ToolResult
from tezgah_core.sdk.shims import text_of
from tezgah_hosts_omp.payloads import ToolEvent

_EXIT = re.compile(r"Command exited with code (\d+)\Z")
_FINISHED = re.compile(r"Wall time: [\d.]+ seconds\Z")
_CUT_SHORT = re.compile(r"Command (?:timed out|cancelled|aborted)")
_JOB_HEADER = re.compile(r"^── Job (\S+)", re.MULTILINE)
_TRAILER_SIZE = 80


def results(call: ToolCall, event: ToolEvent) -> Iterator[ToolResult | JobEnd]:
    """The call's result, then the jobs that it collected: omp reports those in no other way."""
    details = event.details if isinstance(event.details, dict) else {}
    yield _result(call, event, details)
    if call.tool == "hub":
        for job in details.get("jobs") or ():
            if job.get("type") == "bash" and job.get("status") != "running":
                text = job.get("resultText") or job.get("errorText") or ""
                yield JobEnd(call.session, job["id"], _job_outcome(text, job.get("status")))


def _result(call: ToolCall, event: ToolEvent, details: Mapping[str, Any]) -> ToolResult:
    output = text_of(event.content)
    match call.tool, details:
        case "bash", {"async": {"state": "running", "jobId": str(job)}}:
            return ToolResult(call, Outcome(Ending.RUNNING, None, output), job)
        case "bash", {"exitCode": int(code)}:
            return ToolResult(call, Outcome.exited(code, output))
        case "bash", _:
            # A success has no exit code at all, and neither has a timeout.
            succeeded = event.isError is False and not (details.get("async") or details.get("timedOut"))
            return ToolResult(call, Outcome.exited(0 if succeeded else None, output))
        case "hub", _ if call.actions:
            # It started a process or typed into one, which says nothing of how that ends.
            return ToolResult(call, Outcome(Ending.UNKNOWN, None, output))
    ending = {True: Ending.FAILED, False: Ending.OK, None: Ending.UNKNOWN}[event.isError]
    return ToolResult(call, Outcome(ending, None, output))


def ended_jobs(session: Session, message: Mapping[str, Any], statuses: Mapping[str, str]) -> Iterator[JobEnd]:
    """The shell jobs in an `async-result` message. With several, each has a heading in the text."""
    match message:
        case {"customType": "async-result", "content": content, "details": {"jobs": list(jobs)}}:
            text = text_of(content).strip().removesuffix("</system-notice>")
            _, *parts = _JOB_HEADER.split(text)
            sections = dict(zip(parts[::2], parts[1::2], strict=True))
            for job in (job["jobId"] for job in jobs if job.get("type") == "bash"):
                output = sections.get(job, "") if len(jobs) > 1 else text
                yield JobEnd(session, job, _job_outcome(output, statuses.get(job)))


def _job_outcome(text: str, status: str | None) -> Outcome:
    text = text.strip()
    trailer = text[-_TRAILER_SIZE:]
    if status == "completed":
        return Outcome.exited(0, text)
    if found := _EXIT.search(trailer):
        return Outcome.exited(int(found[1]), text)
    succeeded = status is None and _FINISHED.search(trailer) and not _CUT_SHORT.search(text)
    return Outcome.exited(0 if succeeded else None, text)
