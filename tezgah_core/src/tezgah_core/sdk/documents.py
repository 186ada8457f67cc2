"""Edits to a JSON or JSONC file that leave every other byte alone: comments, order, spacing and BOM.

Each edit has an exact inverse. `remove` undoes `append`, and undoes a `put` at the key that `first_missing`
named before it. Putting back the `source` of a value undoes its replacement. Every function raises
`ValueError`, naming the line or the key, for a document that does not parse or has another shape.
"""

from __future__ import annotations

import json
import re
from typing import Any

from attrs import frozen

from tezgah_core.sdk.json_syntax import COMMENT, Member, Node, parse

Key = tuple[str | int, ...]
"""The way to a value: names in objects, and places in lists."""

_SPACE = " \t\r\n"
_INDENT = re.compile(r"[ \t]*")
_LINE_ENDING = re.compile(r"\r\n|\n|\r")


@frozen
class Source:
    """A value exactly as a file spells it."""

    text: str


def load(document: bytes) -> Any:
    """The plain data. An empty file is an empty object."""
    return _Text.of(document).root.value


def get(document: bytes, key: Key, default: object = None) -> Any:
    node, rest = _Text.of(document).walk(key)
    return default if rest else node.value


def source(document: bytes, key: Key) -> Source | None:
    text = _Text.of(document)
    node, rest = text.walk(key)
    return None if rest else Source(text.text[node.start : node.end])


def first_missing(document: bytes, key: Key) -> Key | None:
    """The shortest start of `key` that is not there, which is what `put` or `append` would add."""
    _, rest = _Text.of(document).walk(key)
    return key[: len(key) - len(rest) + 1] if rest else None


def put(document: bytes, key: Key, value: object) -> bytes:
    """Replaces the value in place, or adds it last, with any objects that are missing on the way."""
    text = _Text.of(document)
    node, rest = text.walk(key)
    if not rest:
        same = not isinstance(value, Source) and _canonical(value) == _canonical(node.value)
        spelled = text.spell(value, text.indent_at(node.start) if text.spread else None)
        return document if same else text.edited((node.start, node.end, spelled))
    if not isinstance(node.value, dict):
        raise text.wrong_shape(node, key[: -len(rest)], "an object")
    for name in reversed(rest[1:]):
        value = {name: value}
    return text.add(node, f"{json.dumps(rest[0], ensure_ascii=False)}: ", value)


def append(document: bytes, key: Key, value: object) -> bytes:
    """Adds a last item to the list, which is made if it is missing."""
    text = _Text.of(document)
    node, rest = text.walk(key)
    if rest:
        return put(document, key, [value])
    if not isinstance(node.value, list):
        raise text.wrong_shape(node, key, "a list")
    return text.add(node, "", value)


def remove(document: bytes, key: Key) -> bytes:
    """Changes nothing if the value is not there. Comments beside it stay."""
    text = _Text.of(document)
    parent, rest = text.walk(key[:-1])
    member = None if rest else parent.member(key[-1])
    return text.drop(parent, member) if member else document


def _canonical(value: object) -> str:
    # Python's own comparison takes 1 for true.
    return json.dumps(value, sort_keys=True)


@frozen
class _Text:
    text: str
    root: Node

    @classmethod
    def of(cls, document: bytes) -> _Text:
        text = document.decode(errors="surrogateescape")
        if root := parse(text):
            return cls(text, root)
        newline = _newline(text)
        gap = newline if text.lstrip("\ufeff") and not text.endswith(newline) else ""
        return cls.of(document + f"{gap}{{}}{newline}".encode())

    @property
    def spread(self) -> bool:
        """False for a document that is written on one line."""
        return not self.root.members or bool(_LINE_ENDING.search(self.text, self.root.start, self.root.end))

    @property
    def step(self) -> str:
        first = next((member for member in self.root.members if self.starts_line(member.start)), None)
        return self.indent_at(first.start) if first else "  "

    def walk(self, key: Key) -> tuple[Node, Key]:
        """The deepest value on the way, and the part of the key that is left."""
        node = self.root
        for depth, name in enumerate(key):
            member = node.member(name)
            if member is None:
                return node, key[depth:]
            node = member.node
        return node, ()

    def add(self, parent: Node, label: str, value: object) -> bytes:
        # After any comments, so that each stays beside the entry that it is about.
        place = self.space_before(parent.end - 1)
        newline, outer = _newline(self.text), self.indent_at(parent.start)
        if not parent.members:
            indent = outer + self.step if self.spread else None
            opening = "" if indent is None else newline + indent
            closing = newline + outer if opening and place == parent.start + 1 else ""
            return self.edited((place, place, opening + label + self.spell(value, indent) + closing))
        last = parent.members[-1]
        own_line = self.starts_line(last.start) or _ends_in_comment(self.text[last.node.end : place])
        indent = self.indent_at(last.start) if own_line else None
        entry = (" " if indent is None else newline + indent) + label + self.spell(value, indent)
        if last.comma is not None:
            return self.edited((place, place, entry + ","))
        return self.edited((last.node.end, last.node.end, ","), (place, place, entry))

    def drop(self, parent: Node, member: Member) -> bytes:
        start, end = self.space_before(member.start), member.node.end
        place = parent.members.index(member)
        previous = parent.members[place - 1] if place else None
        comma = previous.comma if previous and member.comma is None else member.comma
        if comma == end:
            comma, end = None, end + 1
        before = self.text[previous.node.end if previous else parent.start + 1 : start]
        if _ends_in_comment(before) and not self.ends_line(end):
            # Without its line break, the comment would swallow what follows.
            start = member.start
        closing = _newline(self.text) + self.indent_at(parent.start)
        alone = len(parent.members) == 1 and not before and self.starts_line(member.start)
        if alone and self.text.startswith(closing, end) and self.space_before(parent.end - 1) == end:
            end += len(closing)
        cuts = [(start, end, "")] if comma is None else [(start, end, ""), (comma, comma + 1, "")]
        return self.edited(*sorted(cuts))

    def spell(self, value: object, indent: str | None) -> str:
        """On one line if there is no `indent`."""
        if isinstance(value, Source):
            return value.text
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        spelled = json.dumps(value, ensure_ascii=False, indent=self.step)
        return spelled.replace("\n", _newline(self.text) + indent)

    def edited(self, *changes: tuple[int, int, str]) -> bytes:
        """`changes` are in the order of the text."""
        text = self.text
        for start, end, new in reversed(changes):
            text = text[:start] + new + text[end:]
        return text.encode(errors="surrogateescape")

    def space_before(self, place: int) -> int:
        return len(self.text[:place].rstrip(_SPACE))

    def line_start(self, place: int) -> int:
        return max(self.text.rfind("\n", 0, place), self.text.rfind("\r", 0, place)) + 1

    def starts_line(self, place: int) -> bool:
        return not self.text[self.line_start(place) : place].strip(_SPACE)

    def ends_line(self, place: int) -> bool:
        return self.text[place:].lstrip(" \t")[:1] in "\r\n"

    def indent_at(self, place: int) -> str:
        found = _INDENT.match(self.text, self.line_start(place))
        return found[0] if found else ""

    def wrong_shape(self, node: Node, key: Key, shape: str) -> ValueError:
        name = f"`{'.'.join(map(str, key))}`" if key else "the document"
        return ValueError(
            f"line {len(_LINE_ENDING.findall(self.text, 0, node.start)) + 1}: {name} is not {shape}"
        )


def _newline(text: str) -> str:
    found = _LINE_ENDING.search(text)
    return found[0] if found else "\n"


def _ends_in_comment(trivia: str) -> bool:
    """Whether text added straight after would be part of a line comment."""
    return any(found[0][1] == "/" and found.end() == len(trivia) for found in COMMENT.finditer(trivia))
