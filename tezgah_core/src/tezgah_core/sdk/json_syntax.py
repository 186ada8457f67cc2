"""Reads JSON, with or without comments and trailing commas, and keeps the place of every value."""

from __future__ import annotations

import json
import re
from typing import Any

from attrs import frozen

COMMENT = re.compile(r"//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/")

_TRIVIA = re.compile(rf"(?:[ \t\r\n\ufeff]++|{COMMENT.pattern})*+")
_DECODER = json.JSONDecoder()
_DEPTH_LIMIT = 200


@frozen
class Member:
    """An entry of an object or an item of a list. `comma` is the place of the one that follows it."""

    key: str | int
    start: int
    node: Node
    comma: int | None


@frozen
class Node:
    start: int
    end: int
    value: Any
    members: tuple[Member, ...] = ()

    def member(self, key: str | int) -> Member | None:
        """The last of that name, which is the one that a JSON reader keeps."""
        return next((member for member in reversed(self.members) if member.key == key), None)


def parse(text: str) -> Node | None:
    """None if there is nothing but space and comments. Raises `ValueError`, naming the line."""
    start = _skip(text, 0)
    if start == len(text):
        return None
    node = _value(text, start, 0)
    if (rest := _skip(text, node.end)) < len(text):
        raise _fault(text, rest, "there is text after the end of the document")
    return node


def _value(text: str, start: int, depth: int) -> Node:
    if text.startswith(("{", "["), start):
        return _container(text, start, depth)
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise _fault(text, error.pos, error.msg.removesuffix(" at").lower()) from None
    return Node(start, end, value)


def _container(text: str, start: int, depth: int) -> Node:
    if depth > _DEPTH_LIMIT:
        raise _fault(text, start, f"it is nested more than {_DEPTH_LIMIT} deep")
    closer = "}" if text[start] == "{" else "]"
    members: list[Member] = []
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        if at == len(text) or (members and members[-1].comma is None):
            raise _fault(text, at, f"expecting `,` or `{closer}`")
        key, value_start = _key(text, at) if closer == "}" else (len(members), at)
        node = _value(text, value_start, depth + 1)
        after = _skip(text, node.end)
        comma = after if text.startswith(",", after) else None
        members.append(Member(key, at, node, comma))
        at = after if comma is None else _skip(text, comma + 1)
    values = {member.key: member.node.value for member in members}
    return Node(start, at + 1, values if closer == "}" else list(values.values()), tuple(members))


def _key(text: str, start: int) -> tuple[str, int]:
    if text[start] != '"':
        raise _fault(text, start, "expecting a key in double quotes")
    key = _value(text, start, 0)
    colon = _skip(text, key.end)
    if not text.startswith(":", colon):
        raise _fault(text, colon, "expecting `:`")
    return key.value, _skip(text, colon + 1)


def _skip(text: str, start: int) -> int:
    found = _TRIVIA.match(text, start)
    return found.end() if found else start


def _fault(text: str, place: int, problem: str) -> ValueError:
    line = text.count("\n", 0, place) + 1
    return ValueError(f"line {line}: {problem}")
