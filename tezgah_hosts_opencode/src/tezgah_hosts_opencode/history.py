"""opencode's past sessions, from its SQLite store. A subagent is a session with a parent."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from tezgah_core.sdk import jsonl
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.events import Session, ToolCall, ToolResult
from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.retelling import Retelling
from tezgah_core.sdk.transcripts import Moment, Torn, Transcript
from tezgah_hosts_opencode.folders import database_path
from tezgah_hosts_opencode.payloads import typed_text
from tezgah_hosts_opencode.tools import actions, outcome

_SESSIONS = """
WITH RECURSIVE family(top, id) AS (
  SELECT id, id FROM session WHERE parent_id IS NULL
  UNION SELECT top, session.id FROM session JOIN family ON parent_id = family.id)
SELECT top, directory, time_updated / 1000.0, sum(
  (SELECT total(length(CAST(data AS BLOB))) FROM part WHERE session_id = family.id))
FROM family JOIN session ON session.id = top GROUP BY top ORDER BY time_created
"""
_PARTS = """
WITH RECURSIVE family(id) AS (
  SELECT ? UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
SELECT message_id, session_id, time_updated / 1000.0, CAST(data AS BLOB) FROM part
WHERE session_id IN family ORDER BY message_id, id
"""


def past_sessions(env: Environment) -> list[Transcript]:
    if not (path := database_path(env)).is_file():
        return []
    try:
        with closing(_open(path)) as store:
            found = store.execute(_SESSIONS).fetchall()
    except sqlite3.Error as error:
        raise TezgahError(f"{path} cannot be read: {error}. Start opencode, which may repair it.") from error
    return [
        Transcript(path, modified, int(size), partial(_moments, path, Session(name, Path(directory))))
        for name, directory, modified, size in found
    ]


def _open(path: Path) -> sqlite3.Connection:
    # Even a read-only connection makes the WAL files, unless it is told that nobody is writing.
    in_use = path.with_name(f"{path.name}-wal").exists()
    return sqlite3.connect(f"{path.absolute().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)


def _moments(path: Path, top: Session) -> Iterator[Moment | Torn]:
    story = Retelling(top)
    try:
        with closing(_open(path)) as store:
            for (message_id, own), rows in groupby(store.execute(_PARTS, (top.id,)), itemgetter(0, 1)):
                query = "SELECT CAST(data AS BLOB) FROM message WHERE id = ?"
                message = jsonl.parse_row((store.execute(query, (message_id,)).fetchone() or [b""])[0])
                parts = [(time, jsonl.parse_row(data)) for _, _, time, data in rows]
                session = top if own == top.id else Session(top.id, top.cwd, own)
                yield from (
                    [message] if isinstance(message, Torn) else _message(story, session, message, parts)
                )
    except sqlite3.Error:
        yield Torn()
    yield from story.end_turn()


def _message(
    story: Retelling, session: Session, message: jsonl.Row, parts: list[tuple[float, jsonl.Row | Torn]]
) -> Iterator[Moment | Torn]:
    for time, part in parts:
        match part:
            case Torn():
                yield part
            case {"type": "tool", "tool": str(tool), "callID": str(call_id), "state": dict(state)}:
                call = ToolCall(session, call_id, tool, actions(tool, state.get("input")))
                yield Moment(time, ToolResult(call, outcome(tool, state)))
    # An assistant message that is a `summary` is the compaction's.
    if session.agent or message.get("summary") is True:
        return
    story.time = parts[-1][0]
    text = typed_text(part for _, part in parts if isinstance(part, dict))
    if message.get("role") == "assistant":
        story.said("" if message.get("finish") == "tool-calls" or message.get("error") else text)
    elif text:
        yield from story.prompted(text)
