"""tezgah's keys and list items in a JSON file that others share. Each function is pure."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from tezgah_core.install.record import Item, Key
from tezgah_core.runtime.launcher import MARKER
from tezgah_core.sdk import documents

_ABSENT = object()


def mentions(value: object, marker: str) -> bool:
    return marker in json.dumps(value, ensure_ascii=False)


def is_set(document: bytes, key: tuple[str, ...]) -> bool:
    return documents.first_missing(document, key) is None


def holds_key(document: bytes, entry: Key) -> bool:
    """The user may tune the other fields of our status line."""
    found = documents.get(document, entry.key, _ABSENT)
    if entry.status_command:
        return command_of(found) == command_of(entry.value)
    return found is not _ABSENT and json.dumps(found, sort_keys=True) == json.dumps(
        entry.value, sort_keys=True
    )


def is_our_status(document: bytes, entry: Key) -> bool:
    """Ours from any install, but not a command of the user's that goes on after calling ours."""
    found, ours = (command_of(value) for value in (documents.get(document, entry.key), entry.value))
    return entry.status_command and MARKER in found and found.split()[-1:] == ours.split()[-1:]


def command_of(value: object) -> str:
    command = value.get("command") if isinstance(value, dict) else value
    return command if isinstance(command, str) else ""


def replaced_command(entry: Key) -> str:
    return command_of(documents.load(f"[{entry.replaced or 'null'}]".encode(errors="replace"))[0])


def without_key(document: bytes, entry: Key) -> bytes:
    """A value that the user has set since is theirs, and stays."""
    if not (holds_key(document, entry) or is_our_status(document, entry)):
        return document
    if entry.replaced is None:
        return documents.remove(document, entry.key)
    return documents.put(document, entry.key, documents.Source(entry.replaced))


def is_header(entry: Key) -> bool:
    """A default such as `"version": 1`, on which entries that others add later depend."""
    return entry.default and len(entry.key) == 1 and not isinstance(entry.value, dict | list)


def without_lone_header(document: bytes, entry: Key) -> bytes:
    return without_key(document, entry) if list(documents.load(document)) == list(entry.key) else document


def our_items(document: bytes, entry: Item) -> dict[int, Any]:
    """By their place in the list, and without anything of the user's that has been put inside them."""
    listed = documents.get(document, entry.key)
    items = enumerate(listed) if isinstance(listed, list) else ()
    return {place: _our_part(item, entry.marker) for place, item in items if mentions(item, entry.marker)}


def with_items(document: bytes, like: Item, values: Sequence[object]) -> bytes:
    """Makes `values` our only items in that list. Each keeps its place, which a host's trust may name."""
    missing, surplus = list(values), []
    for place, value in our_items(document, like).items():
        if value in missing:
            missing.remove(value)
        else:
            surplus.append(place)
    for place in reversed(surplus):
        key: documents.Key = (*like.key, place)
        if missing and not _shared_lists(documents.get(document, key), like.marker):
            document = documents.put(document, key, missing.pop())
        else:
            document = without_item(document, key, like.marker)
    for value in missing:
        document = documents.append(document, like.key, value)
    return document


def without_item(document: bytes, key: documents.Key, marker: str) -> bytes:
    item = documents.get(document, key)
    shared = _shared_lists(item, marker)
    for name in shared:
        for place, part in reversed(list(enumerate(item[name]))):
            if mentions(part, marker):
                document = documents.remove(document, (*key, name, place))
    return document if shared else documents.remove(document, key)


def _shared_lists(item: object, marker: str) -> list[str]:
    """The lists inside an item that hold someone else's objects beside ours, as a group of hooks can."""
    fields = item.items() if isinstance(item, dict) else ()
    return [
        name
        for name, parts in fields
        if isinstance(parts, list)
        and mentions(parts, marker)
        and any(isinstance(part, dict) and not mentions(part, marker) for part in parts)
    ]


def _our_part(item: Any, marker: str) -> Any:
    names = _shared_lists(item, marker)
    ours = {name: [part for part in item[name] if mentions(part, marker)] for name in names}
    return {**item, **ours} if ours else item
