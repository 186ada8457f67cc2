"""An accessibility snapshot, as numbered lines and the units that they form."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from tezgah_core.sdk.shims import text_of

_OWNERS = frozenset(
    "row listitem article cell button searchbox combobox textbox checkbox link option".split()
)
_ROLE = re.compile(r"""[\s"'-]*+(?:uid=\S++\s++)?([A-Za-z]*+)""")
_REF = re.compile(r"\b(?:ref|uid)=([\w-]++)")


@frozen
class Line:
    number: int
    text: str

    @property
    def depth(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def role(self) -> str:
        return found[1].lower() if (found := _ROLE.match(self.text)) else ""

    @property
    def ref(self) -> str | None:
        return found[1] if (found := _REF.search(self.text)) else None


def read_lines(text: str) -> list[Line]:
    """From plain text, a JSON string, or an MCP result with text parts."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        data = json.loads(text)
        text = text_of(data.get("result", data)["content"] if isinstance(data, dict) else data)
    kept = (line.rstrip().expandtabs() for line in text.splitlines() if line.strip())
    return [Line(number, line) for number, line in enumerate(kept, 1)]


def subtree(lines: Sequence[Line], start: int) -> Sequence[Line]:
    end = start + 1
    while end < len(lines) and lines[end].depth > lines[start].depth:
        end += 1
    return lines[start:end]


def units(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """An outermost row or control owns what is indented under it. Any other line stands alone."""
    found, position = [], 0
    while position < len(lines):
        owns = lines[position].role in _OWNERS
        found.append(subtree(lines, position) if owns else lines[position : position + 1])
        position += len(found[-1])
    return found
