"""Edits to `config.toml` that keep everyone else's bytes. Each raises `ValueError` for a broken file."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

Key = tuple[str, ...]
Table = Mapping[str, Any]

_BOM = "\ufeff"


def load(document: bytes) -> dict[str, Any]:
    return tomllib.loads(document.decode().removeprefix(_BOM))


def table_at(data: Table, *key: str) -> Table:
    """Empty if it is missing or is no table."""
    for name in key:
        found = data.get(name)
        data = found if isinstance(found, dict) else {}
    return data


def set_table(document: bytes, key: Key, table: Table | None) -> bytes:
    """Gives the table at `key` exactly this content, or with None removes it."""
    old, wanted = table_at(load(document), *key), load(document)
    if old == (table or {}):
        return document
    _change(wanted, key, table, lambda _: {})
    text = document.decode()
    bom, crlf = _BOM * text.startswith(_BOM), text.count("\r\n") == text.count("\n") > 0
    text = text.removeprefix(_BOM).replace("\r\n", "\n") if crlf else text.removeprefix(_BOM)
    for edited in _edits(text, key, old, table):
        if _means(edited, wanted):
            return (bom + (edited.replace("\n", "\r\n") if crlf else edited)).encode()
    raise ValueError(f"`{'.'.join(key)}` cannot be changed without changing other settings")


def _edits(text: str, key: Key, old: Table, new: Table | None) -> Iterator[str]:
    # A section of its own at the end of the file can be taken away again to the byte.
    padded = f"\n\n{text}" if text else "\n"
    if old:
        padded = padded.replace(_section(key, old), _section(key, new) if new else "", 1)
    elif new:
        end = len(padded.removesuffix("\n").removesuffix("\r"))
        padded = padded[:end] + _section(key, new) + padded[end:]
    yield padded[2:]
    # That fails under an inline table, and once someone has rewritten the section.
    parsed = tomlkit.parse(text)
    _change(parsed, key, new, _empty_table)
    yield _with_comments_of(text, parsed.as_string())


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit takes the comments above a section for part of the one before, and removes them with it."""
    before, after, kept = old.splitlines(keepends=True), new.splitlines(keepends=True), []
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        kept += after[new_start:new_end]
        if change != "equal":
            kept += [line for line in before[start:end] if line.lstrip().startswith("#")]
    return "".join(kept)


def _section(key: Key, table: Table) -> str:
    lines = [f"[{tomlkit.key(key).as_string()}]"]
    for name, value in table.items():
        written = tomlkit.inline_table() if isinstance(value, dict) else tomlkit.item(value)
        if isinstance(written, InlineTable):
            written.update(value)
        lines.append(f"{tomlkit.key(name).as_string()} = {written.as_string()}")
    return "\n\n" + "\n".join(lines)


def _empty_table(parent: object) -> Any:
    return tomlkit.inline_table() if isinstance(parent, InlineTable) else tomlkit.table()


def _change(root: Any, key: Key, table: Table | None, empty: Callable[[object], Any]) -> None:
    parent = root
    for name in key[:-1]:
        if name not in parent:
            parent[name] = empty(parent)
        parent = parent[name]
        if not isinstance(parent, dict):
            raise ValueError(f"`{name}` is not a table")
    if table is None:
        del parent[key[-1]]
    else:
        made = empty(parent)
        made.update(table)
        parent[key[-1]] = made


def _means(text: str, wanted: Table) -> bool:
    try:
        return _comparable(tomllib.loads(text)) == _comparable(wanted)
    except tomllib.TOMLDecodeError:
        return False


def _comparable(value: object) -> object:
    """Without empty tables, since removing a section also removes the parents that only it implied."""
    if not isinstance(value, dict):
        return repr(value)
    return {name: kept for name, item in value.items() if (kept := _comparable(item)) != {}}
