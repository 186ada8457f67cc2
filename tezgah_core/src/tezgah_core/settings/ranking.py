"""Ranks a few hundred texts against a question, by SQLite's BM25."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

_WORD = re.compile(r"[^\W_]{2,40}")
_QUERY_WORDS = 64


def words(text: str) -> list[str]:
    """Each once, in order. Turkish has four letters i, and people type them as they come."""
    return list(dict.fromkeys(_WORD.findall(_folded(text))))


def rank(question: str, documents: Sequence[Sequence[str]], weights: Sequence[float] = (1,)) -> list[int]:
    """The positions of the documents that share a word with it, best first. A text goes with a weight."""
    return list(scores(question, documents, weights))


def scores(
    question: str, documents: Sequence[Sequence[str]], weights: Sequence[float] = (1,)
) -> dict[int, float]:
    """As `rank`, with each one's score."""
    asked = " OR ".join(f'"{word}"' for word in words(question)[:_QUERY_WORDS])
    if not asked:
        return {}
    columns = ", ".join(f"text{number}" for number in range(len(weights)))
    slots = ", ".join("?" * len(weights))
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f"CREATE VIRTUAL TABLE texts USING fts5({columns}, tokenize = 'porter unicode61')")
        rows = ((position, *map(_folded, texts)) for position, texts in enumerate(documents))
        index.executemany(f"INSERT INTO texts (rowid, {columns}) VALUES (?, {slots})", rows)
        query = f"SELECT rowid, -bm25(texts, {slots}) FROM texts WHERE texts MATCH ? ORDER BY 2 DESC"
        return dict(index.execute(query, (*weights, asked)).fetchall())


def _folded(text: str) -> str:
    return text.encode(errors="replace").decode().replace("İ", "i").replace("ı", "i").lower()
