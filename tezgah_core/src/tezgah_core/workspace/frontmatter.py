"""Markdown with `key: value` lines on top, as people type it.

A YAML parser would refuse `- *.py` and `title: Fix: totals`, read the id 010 as eight, and rewrite the lines
that an edit does not touch.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import read_text

FENCE = "---"

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_KEY = re.compile(r"([A-Za-z][\w-]*+)[ \t]*+:(.*)")
_WHOLLY_QUOTED = re.compile(rf"({_QUOTED})\s*+(?:#.*)?")
_ITEM = re.compile(rf"\s*+({_QUOTED}|(?:\{{[^{{}}]*+\}}|[^,])++)")


class BrokenFileError(TezgahError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}:{line}: {problem}")


@frozen
class Field:
    """`parts` is the text after the colon and each line that continues it. Lines count from one."""

    parts: tuple[str, ...]
    line: int
    last_line: int


@frozen
class Document:
    """`fence` is the line that ends the fields, or 0 if there are none."""

    path: Path
    fields: Mapping[str, Field]
    body: str
    fence: int = 0

    def text(self, key: str, default: str = "") -> str:
        parts = self.fields[key].parts if key in self.fields else ()
        joined = " ".join(part for part in parts if part.rstrip("+-") not in (">", "|")).strip()
        return default if joined in ("", "~", "null") else _unquoted(joined)

    def word(self, key: str, choices: Sequence[str], default: str = "") -> str:
        """One of `choices`, in any letter case."""
        word = _uncommented(self.text(key)).lower()
        if word and word not in choices:
            raise self.error(key, f"`{key}` must be one of {', '.join(choices)}, not {word!r}.")
        return word or default

    def flag(self, key: str) -> bool:
        return self.word(key, ("yes", "no", "true", "false")) in ("yes", "true")

    def items(self, key: str) -> tuple[str, ...]:
        """A list in any form: one `- item` a line, `[a, "b"]`, `a, b` or one value."""
        parts = [part for part in self.fields[key].parts if part] if key in self.fields else []
        if all(part.startswith("-") for part in parts):
            found = [part[1:].strip() for part in parts]
        else:
            found = _ITEM.findall(self._inline(key, " ".join(map(_uncommented, parts))))
        items = [_uncommented(item) for item in found]
        if any(item.startswith(('"', "'")) and not _WHOLLY_QUOTED.fullmatch(item) for item in items):
            raise self.error(key, f"a quote in `{key}` is never closed.")
        return tuple(filter(None, map(_unquoted, items)))

    def error(self, key: str, problem: str) -> BrokenFileError:
        return BrokenFileError(self.path, self.fields[key].line if key in self.fields else 1, problem)

    def _inline(self, key: str, text: str) -> str:
        if not text.startswith("["):
            return "" if text in ("~", "null") else text
        if not text.endswith("]"):
            raise self.error(key, f"the list in `{key}` needs a closing `]`.")
        return text[1:-1].strip()


def read_document(path: Path) -> Document:
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> Document:
    """Keys are read in lower case, with `-` as `_`."""
    lines = text.split("\n")
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() != FENCE:
        return Document(path, {}, text)
    fields: dict[str, Field] = {}
    key = ""
    for number, line in enumerate(lines[start + 1 :], start + 2):
        if line.strip() == FENCE:
            return Document(path, fields, "\n".join(lines[number:]), number)
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if found := _KEY.fullmatch(line):
            key = found[1].lower().replace("-", "_")
            if key in fields:
                raise BrokenFileError(path, number, f"`{key}` is already set on line {fields[key].line}.")
            fields[key] = Field((found[2].strip(),), number, number)
        elif key and line[0] in " \t-]":
            fields[key] = Field((*fields[key].parts, line.strip()), fields[key].line, number)
        else:
            raise BrokenFileError(path, number, f"expected `key: value` or the closing `{FENCE}`.")
    raise BrokenFileError(path, start + 1, f"this `{FENCE}` is never closed.")


def with_field(text: str, path: Path, key: str, value: str | Sequence[str] | None) -> str:
    """Sets one field, or removes it for None, and leaves every other line as it is."""
    document, lines = parse(text, path), text.split("\n")
    field = document.fields.get(key)
    first, last = (field.line, field.last_line) if field else (document.fence, document.fence - 1)
    lines[first - 1 : last] = [] if value is None else render(key, value)
    return "\n".join(lines)


def render(key: str, value: str | Sequence[str]) -> list[str]:
    if isinstance(value, str):
        return [f"{key}: {_quoted(value)}".rstrip()]
    return [f"{key}:", *(f"  - {_quoted(item)}" for item in value)] if value else [f"{key}: []"]


def sections(body: str) -> dict[str, str]:
    """The text under each `##` heading, by its name in lower case. What precedes the first is ""."""
    found: dict[str, list[str]] = {"": []}
    lines, fenced = found[""], False
    for line in body.split("\n"):
        fenced ^= line.startswith("```")
        if (name := heading(line)) and not fenced:
            lines = found.setdefault(name, [])
        else:
            lines.append(line)
    return {name: "\n".join(lines).strip() for name, lines in found.items()}


def heading(line: str) -> str:
    return line[3:].strip(" \t:#").lower() if line.startswith("## ") else ""


def _uncommented(text: str) -> str:
    if found := _WHOLLY_QUOTED.fullmatch(text):
        return found[1]
    return "" if text.startswith("#") else text.partition(" #")[0].strip()


def _unquoted(text: str) -> str:
    if not (found := _WHOLLY_QUOTED.fullmatch(text)):
        return text
    if text[0] == "'":
        return found[1][1:-1].replace("''", "'")
    with suppress(ValueError):
        return str(json.loads(found[1]))
    return found[1][1:-1]


def _quoted(text: str) -> str:
    plain = re.fullmatch(r"(\w[\w ./*@+()?-]*+)?", text) and text == text.strip() and text != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)
