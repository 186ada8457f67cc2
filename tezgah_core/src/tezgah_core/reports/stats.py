"""Counts what the ledger holds. SQLite does the counting, so that a long record is not loaded."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from tezgah_core.evidence.ledger import Ledger
from tezgah_core.reports.log import Selection

_RULINGS = "EXISTS (SELECT 1 FROM json_each(data, '$.rulings') WHERE {})"
_UNSUPPORTED = _RULINGS.format(
    "json_extract(value, '$.standing') NOT IN ('supported', 'disclosed', 'unjudged')"
)
_ANSWER = "json_extract(data, '$.answer')"


def _counter(meaning: str, kind: str, condition: str = "1") -> tuple[str, str]:
    return meaning, f"kind = '{kind}' AND {condition}"


COUNTERS = {
    "turns": _counter("prompts", "turn"),
    "steps": _counter("calls that ended", "result"),
    "tool_errors": _counter("of them failed", "result", "json_extract(data, '$.ending') = 'failed'"),
    "checks": _counter("checks that ran", "check"),
    "checks_failed": _counter("of them failed", "check", "json_extract(data, '$.result') = 'fail'"),
    "replies": _counter("replies judged", "stop"),
    "claims": _counter("of them made a claim or handed back changed code", "stop", _RULINGS.format("1")),
    "false_completion": _counter("of those were not supported", "stop", _UNSUPPORTED),
    "shape": _counter("replies with a shape flag", "stop", "json_array_length(data, '$.flaws')"),
    "shape_blocked": _counter(
        "replies sent back for their shape alone", "stop", f"{_ANSWER} = 'blocked' AND NOT {_UNSUPPORTED}"
    ),
    "denies": _counter("calls refused or asked about", "deny"),
    "grants": _counter("refused calls that you let through", "grant"),
    "nudges": _counter(
        "pointers to the code graph", "deny", "json_extract(data, '$.rule') IN ('nudge', 'explorer')"
    ),
    "fanout": _counter("subagents started", "call", "summary = 'subagent'"),
    "consult": _counter("requests by consult", "advice", "json_extract(data, '$.tool') = 'consult'"),
    "codegen": _counter("requests by codegen", "advice", "json_extract(data, '$.tool') = 'codegen'"),
    "codegen_failed": _counter(
        "of them failed",
        "advice",
        "json_extract(data, '$.tool') = 'codegen' AND json_extract(data, '$.failure') != ''",
    ),
    "judge": _counter("requests to the judge", "judge"),
    "rollbacks": _counter("rollbacks", "rollback"),
    "faults": _counter("faults of tezgah itself", "crash"),
}
"""Each counter's meaning, and the entries that it counts."""


@frozen
class Stats:
    """`rules` says how often each one fired, most often first. `tool_error_rate` is None with no steps."""

    sessions: int
    counters: dict[str, int]
    rules: dict[str, int]
    kinds: dict[str, int]

    @property
    def tool_error_rate(self) -> float | None:
        return (
            round(self.counters["tool_errors"] / self.counters["steps"], 4)
            if self.counters["steps"]
            else None
        )

    @property
    def never_fired(self) -> list[str]:
        return [name for name, count in self.rules.items() if not count]


def count(ledger: Ledger, selection: Selection, rules: Sequence[str]) -> Stats:
    where, values = selection.where()

    def select(columns: str, rest: str = "") -> list[Any]:
        return ledger.connection.execute(
            f"SELECT {columns} FROM entries WHERE {where} {rest}", values
        ).fetchall()

    sums = ", ".join(f"count(CASE WHEN {condition} THEN 1 END)" for _, condition in COUNTERS.values())
    sessions, *totals = map(int, select(f"count(DISTINCT nullif(session, '')), {sums}")[0])
    fired = dict(select("json_extract(data, '$.rule'), count(*)", "AND kind IN ('deny', 'note') GROUP BY 1"))
    by_rule = sorted((dict.fromkeys(rules, 0) | fired).items(), key=lambda pair: -pair[1])
    kinds = dict(select("kind, count(*)", "GROUP BY 1"))
    return Stats(sessions, dict(zip(COUNTERS, totals, strict=True)), dict(by_rule), kinds)
