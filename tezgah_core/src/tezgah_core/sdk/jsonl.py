"""Reads the logs that hosts keep as one JSON object a line, without holding a file in memory."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from tezgah_core.sdk.transcripts import Moment, Torn, Transcript

Row = dict[str, Any]


def rows(path: Path, wanted: Callable[[bytes], bool] | None = None) -> Iterator[Row | Torn]:
    """Each line's object. `wanted` sees the raw line first, so that the rest need not be parsed."""
    with path.open("rb") as lines:
        yield from parse_lines(lines, wanted)


def parse_lines(
    lines: Iterable[bytes], wanted: Callable[[bytes], bool] | None = None
) -> Iterator[Row | Torn]:
    for line in lines:
        if wanted and not wanted(line):
            if line[-3:].rstrip()[-1:] != b"}" and line.strip():
                yield Torn()
        elif not line.isspace() and line:
            yield parse_row(line)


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


def transcripts(
    paths: Iterable[Path], read: Callable[[Path], Iterator[Moment | Torn]]
) -> Iterator[Transcript]:
    """One for each file that is still there."""
    for path in sorted(paths):
        try:
            found = path.stat()
        except OSError:
            continue
        yield Transcript(path, found.st_mtime, found.st_size, partial(read, path))
