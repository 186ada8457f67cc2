"""Reads the logs that hosts keep as one JSON object a line, without holding a file in memory."""

from __future__ import annotations

import heapq
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from tezgah_core.sdk.transcripts import Moment, Torn, Transcript

Row = dict[str, Any]
Reader = Callable[[Path], Iterator[Moment | Torn]]


def rows(path: Path) -> Iterator[Row | Torn]:
    with path.open("rb") as lines:
        yield from parse_lines(lines)


def parse_lines(lines: Iterable[bytes], wanted: Callable[[bytes], bool] = bool) -> Iterator[Row | Torn]:
    """`wanted` sees the raw line first, so that the rest need not be parsed."""
    return (parse_row(line) for line in lines if wanted(line) and not line.isspace())


def parse_row(line: bytes) -> Row | Torn:
    try:
        row = json.loads(line.decode(errors="replace").lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return Torn()
    return row if isinstance(row, dict) else Torn()


def tail(path: Path, size: int) -> bytes:
    """The last `size` bytes of a regular file; nothing if it cannot be read."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, 2) - size))
            return file.read(size)
    except (OSError, ValueError):
        return b""


def seconds(stamp: object, default: float = 0.0) -> float:
    """An ISO 8601 time as epoch seconds."""
    try:
        return datetime.fromisoformat(str(stamp)).timestamp()
    except ValueError:
        return default


def session_transcripts(sessions: Iterable[Sequence[Path]], read: Reader) -> Iterator[Transcript]:
    """One for each session that is still there. Its files, its own first, are read in order of time."""
    for paths in sessions:
        try:
            found = [path.stat() for path in paths]
        except OSError:
            continue
        modified, size = max(one.st_mtime for one in found), sum(one.st_size for one in found)
        yield Transcript(paths[0], modified, size, partial(_merged, paths, read))


def _merged(paths: Sequence[Path], read: Reader) -> Iterator[Moment | Torn]:
    # Subagents are read first: a session may have more of them than a process may have open files.
    others = [list(read(path)) for path in paths[1:]]
    return heapq.merge(read(paths[0]), *others, key=lambda moment: getattr(moment, "time", 0.0))
