"""Losses outside the machine's files: databases, infrastructure and registries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.mcp import mcp_calls, name_words, texts_by_key
from tezgah_core.gate.paths import is_scratch, real
from tezgah_core.gate.patterns import look_up
from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Run

_TABLE = "losses/services"
# An unclosed literal or comment runs to the end, so that the scan stays linear.
_NOT_CODE = r"""'[^']*+'?|--\s[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"""
_WIPES_SQL = (
    r"(?is)\s*+(?:drop\s++(?:database|schema|table|keyspace|owned)\b|truncate\s|"
    r"delete\s++from\s++\S++\s*+(?:where\s++(?:true|1\s*+=\s*+1)\s*+)?$)"
)
_WIPES_DOCUMENTS = r"\.(?:dropDatabase|drop)\(\s*+\)|\.(?:deleteMany|remove)\(\s*+(?:\{\s*+\})?\s*+\)"
_QUERY_KEYS = ("sql", "query", "statement", "sql_statement")
_RESOURCES = {
    "database",
    "db",
    "table",
    "collection",
    "bucket",
    "cluster",
    "stack",
    "repository",
    "repo",
    "project",
}


def service_losses(case: GateCase) -> Iterator[str]:
    for run in case.runs:
        if what := look_up(_TABLE, run):
            yield f"`{run.program}` {what}"
        elif run.program in table(_TABLE)["database_clients"] and _wipes_data(case, run):
            yield f"`{run.program}` drops or empties a database or a table"
    for call in mcp_calls(case):
        words = name_words(call)
        queries = (text for key, text in texts_by_key(call) if key in _QUERY_KEYS)
        if {"delete", "drop", "destroy"}.intersection(words) and words[-1] in _RESOURCES:
            yield f"`{call.tool}` deletes a {words[-1]}"
        elif not {"search", "docs", "explain"}.intersection(words) and any(map(wipes_by_sql, queries)):
            yield f"`{call.tool}` drops or empties a database or a table"


def wipes_by_sql(script: str) -> bool:
    statements = re.sub(_NOT_CODE, " ", script).split(";")
    if any(statement.strip().lower() == "rollback" for statement in statements):
        return False
    return any(re.match(_WIPES_SQL, statement) for statement in statements)


def _wipes_data(case: GateCase, run: Run) -> bool:
    if run.program in ("sqlite3", "duckdb", "litecli"):
        file = next((word for word in run.arguments if not word.startswith("-")), ":memory:")
        if file == ":memory:" or is_scratch(real(run.cwd / file), case.scope):
            return False
    scripts = [re.sub(r"^(?:--[\w-]++=|-[ceQq](?=\w))", "", word) for word in run.arguments]
    scripts.append(re.sub(r"(?m)^[\\.].*+$", "", run.stdin or ""))
    if run.program.startswith("mongo"):
        return any(re.search(_WIPES_DOCUMENTS, script) for script in scripts)
    return any(map(wipes_by_sql, scripts))
