"""dsh's past sessions: one log for each, as JSON lines in Zstandard frames. Subagents have their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import zstandard

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.errors import PayloadError
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.native import Environment, read
from tezgah_core.sdk.retelling import Retelling
from tezgah_core.sdk.shims import text_of
from tezgah_core.sdk.transcripts import Moment, Torn, Transcript
from tezgah_hosts_dsh.folders import dsh_home
from tezgah_hosts_dsh.outcomes import logged_value, noticed_job, results
from tezgah_hosts_dsh.payloads import Header
from tezgah_hosts_dsh.tools import actions


def past_sessions(env: Environment) -> Iterator[Transcript]:
    headers = {}
    for path in sorted((dsh_home(env) / "sessions").glob("*/*/session.jsonl*")):
        with suppress(OSError, PayloadError):
            headers[path] = read(next(_rows(path), None), Header)
    parents = {one.id: one.parentSession for one in headers.values() if one.origin == "subagent"}
    families: dict[str, list[Path]] = defaultdict(list)
    for path, header in sorted(headers.items(), key=lambda pair: pair[1].delegationDepth):
        top = header.id
        for _ in range(min(header.delegationDepth, len(parents))):
            top = parents.get(top) or top
        families[top].append(path)
    for top, paths in families.items():
        yield from jsonl.session_transcripts([paths], partial(_moments, top, headers))


def _rows(path: Path) -> Iterator[jsonl.Row | Torn]:
    with path.open("rb") as file:
        frames = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        lines = _lines(frames.read1) if path.suffix == ".zstd" else file
        try:
            # Most rows are pieces of the stream, which a whole message repeats.
            yield from jsonl.parse_lines(lines, lambda line: b"chunk" not in line[:30])
        except zstandard.ZstdError:
            yield Torn()


def _lines(read_some: Callable[[], bytes]) -> Iterator[bytes]:
    """A buffered reader would read ahead, and lose the sound frames before a damaged one."""
    pending: list[bytes] = []
    for piece in iter(read_some, b""):
        first, *rest = piece.split(b"\n")
        pending.append(first)
        if rest:
            yield from filter(None, (b"".join(pending), *rest[:-1]))
            pending = rest[-1:]
    yield from filter(None, [b"".join(pending)])


def _moments(top: str, headers: dict[Path, Header], path: Path) -> Iterator[Moment | Torn]:
    header = headers[path]
    agent = None if header.id == top else header.id
    story = Retelling(Session(top, Path(header.cwd or path.parent), agent))
    asked: dict[str, object] = {}
    for row in _rows(path):
        match row:
            case Torn():
                yield row
            # A fork's log starts with a copy of its parent's.
            case {"seq": int(number), "time": int(time), "data": dict(data)} if number >= header.seedLength:
                story.time = time / 1000
                yield from _event(story, asked, row.get("type"), data)
    yield from story.end_turn()


def _event(
    story: Retelling, asked: dict[str, object], name: object, data: dict[str, Any]
) -> Iterator[Moment]:
    match name, data:
        case "tool/call", {"callId": str(call_id), "name": str(tool), "arguments": str(given)}:
            asked[call_id] = jsonl.parse_row(given.encode(errors="replace"))
            story.called(call_id, tool, actions(tool, asked[call_id]))
        case "tool/result", {"message": {"content": [{"toolCallId": str(call_id)} as shown]}}:
            if call := story.calls.pop(call_id, None):
                arguments = asked.pop(call_id)
                result = {**shown, "value": logged_value(arguments, shown)}
                yield from story.happened(results(call, arguments, result))
        case "assistant/message", {"message": {"content": content}}:
            story.said(text_of(content))
        case "user/message", {"source": {"kind": "user"}, "content": content}:
            yield from story.prompted(text_of(content))
        case "user/message", _ if ended := noticed_job(story.session, data):
            yield from story.happened([ended])
        case ("turn/end", _) | ("user/message", {"source": {"plugin": "tezgah"}}):
            yield from story.end_turn()
