"""Tells whether a change to a settings file that tezgah shares with its host involves a guarded key."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.changes import Change
from tezgah_core.gate.paths import existing_text
from tezgah_core.sdk.effects import UNKNOWN, Write


def involved_key(case: GateCase, change: Change, file: Path, keys: Sequence[str]) -> str | None:
    before = existing_text(file)
    write = change.write
    if write is None:
        return _mentioned(keys, before) if change.removes else None
    after = _result(write, before)
    if after is None:
        said = (" ".join((*run.arguments, run.stdin or "")) for run in case.runs)
        return _mentioned(keys, "\n".join((write.text or "", write.replaces or "", *said)))
    old, new = _leaves(before), _leaves(after)
    if old is None or new is None:
        old, new = _lines(before), _lines(after)
    return _mentioned(keys, "\n".join(old ^ new))


def _mentioned(keys: Sequence[str], text: str) -> str | None:
    return next((key for key in keys if re.search(rf"(?<![A-Za-z]){re.escape(key)}(?![a-z])", text)), None)


def _result(write: Write, before: str) -> str | None:
    """The file after the write, where that can be known."""
    text = existing_text(write.source) or None if write.source else write.text
    if text is None or UNKNOWN in text:
        return None
    if write.whole:
        return text
    return before.replace(write.replaces, text) if write.replaces and write.replaces in before else None


def _leaves(text: str) -> set[str] | None:
    """Each value with the keys that lead to it, so that layout and order do not count."""
    for load in (json.loads, tomllib.loads):
        with suppress(ValueError, RecursionError):
            return set(_flatten(load(text), ""))
    return None


def _flatten(value: object, route: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{route}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(item, route)
    else:
        yield f"{route} = {value}"


def _lines(text: str) -> set[str]:
    """For YAML and JSONC: each line, after the less indented lines that it stands under."""
    found: set[str] = set()
    above: list[tuple[int, str]] = []
    for line in filter(str.strip, text.splitlines()):
        depth = len(line) - len(line.lstrip(" \t-"))
        while above and above[-1][0] >= depth:
            above.pop()
        above.append((depth, line.strip().rstrip(",")))
        found.add(" ".join(part for _, part in above))
    return found
