"""Reads the ledger's entries of every kind, as they were stored."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from tezgah_core.evidence.ledger import Ledger, storable
from tezgah_core.evidence.sessions import SessionRow, recent_sessions
from tezgah_core.sdk.errors import TezgahError


@frozen
class Selection:
    """`repository` is a worktree's path, and covers those below it."""

    session: str | None = None
    repository: str | None = None
    kinds: tuple[str, ...] = ()
    since: float = 0

    def where(self) -> tuple[str, list[object]]:
        """The SQL condition and its parameters."""
        conditions: list[str] = ["time >= ?"]
        values: list[object] = [self.since]
        if self.session is not None:
            conditions.append("session = ?")
            values.append(self.session)
        if self.repository is not None:
            conditions.append("instr(worktree || '/', ?) = 1")
            values.append(f"{storable(self.repository).rstrip('/')}/")
        if self.kinds:
            conditions.append(f"kind IN ({', '.join('?' * len(self.kinds))})")
            values += map(storable, self.kinds)
        return " AND ".join(conditions), values


@frozen
class Line:
    """`outcome` is the gist of `data`, for the kinds whose summary does not give it."""

    id: int
    time: float
    host: str
    session: str
    agent: str | None
    turn: int
    worktree: str
    kind: str
    summary: str
    outcome: str
    data: Mapping[str, Any]


def find_session(ledger: Ledger, name: str) -> SessionRow:
    """By its id, or by a beginning that no other id has."""
    found = [row for row in recent_sessions(ledger) if row.id.startswith(storable(name))]
    found = [row for row in found if row.id == name] or found
    if not found:
        raise TezgahError(f"no session begins with {name!r}. `tezgah log` shows their ids.")
    if len(found) > 1:
        raise TezgahError(
            f"{name!r} fits several sessions: {', '.join(row.id for row in found[:5])}. Give more of it."
        )
    return found[0]


def read_lines(
    ledger: Ledger, selection: Selection, *, after: int = 0, limit: int | None = None
) -> Iterator[Line]:
    """Oldest first. With `limit`, the newest that many."""
    where, values = selection.where()
    query = "SELECT id, time, host, session, agent, turn, worktree, kind, summary, data FROM entries"
    query += f" WHERE id > ? AND {where}"
    query = f"SELECT * FROM ({query} ORDER BY id DESC LIMIT {limit:d})" if limit else query
    for row in ledger.connection.execute(f"{query} ORDER BY id", (after, *values)):
        data = json.loads(row[9])
        yield Line(*row[:9], _outcome(ledger, row[0], row[7], data), data)  # type: ignore[call-arg]


def _outcome(ledger: Ledger, entry: int, kind: str, data: Mapping[str, Any]) -> str:
    if kind == "result":
        return f"exit {data['exit_code']}" if data.get("exit_code") else str(data["ending"])
    if kind == "deny":
        return f"{data['rule']}: {'held' if data.get('held') else data['decision']}"
    if kind == "call":
        query = (
            "SELECT 1 FROM entries INDEXED BY entries_by_tag"
            " WHERE tag = ? AND kind = 'result' AND id > ?2 AND json_extract(data, '$.began') = ?2"
        )
        return "" if ledger.connection.execute(query, (data["signature"], entry)).fetchone() else "unknown"
    return ""
