"""Adds tezgah's rows to `cordis.patch.yml`, and takes them out, without touching another byte.

The file may hold `!!js` tags, so it is never loaded and dumped: the parser only says where things are. Our
rows are known by their ids, which outlive a rewrite that drops comments.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

Row = Mapping[str, object]

_BOM = "\ufeff"
_OURS = re.compile(r"tezgah(-status|-mcp-.+)?")
# A block list cannot follow `[]`, so that is kept as a comment for as long as our rows stand.
_EMPTY_LIST = re.compile(r"\[[ \t]*\]")
_SET_ASIDE = "# tezgah set aside: "
_HAD_NO_LIST = ", into a file that held no list"


def add_rows(content: bytes, rows: Sequence[Row], marker: str) -> bytes:
    bom, text = _decode(content)
    theirs = _without_ours(text)
    # dsh refuses a second server of one name, and the user's own comes first.
    taken = {scalar(child(row, "config"), "serverName") for row in inserted(parse(theirs))}
    wanted = [
        row for row in rows if not (isinstance(c := row.get("config"), dict) and c["serverName"] in taken)
    ]
    present = [_plain(row) for row in inserted(parse(text)) if is_ours(row)]
    return content if present == wanted else (bom + _with_rows(theirs, wanted, marker)).encode()


def remove_rows(content: bytes) -> bytes:
    bom, text = _decode(content)
    return (bom + _without_ours(text)).encode()


def parse(text: str) -> SequenceNode | None:
    """None for a file of nothing but comments. Raises `ValueError`, naming the line."""
    try:
        root = YAML().compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        raise ValueError(f"line {mark.line + 1}: {problem}" if mark else str(problem)) from error
    if root is None or (isinstance(root, ScalarNode) and not root.value):
        return None
    if not isinstance(root, SequenceNode):
        raise ValueError(f"line {root.start_mark.line + 1}: dsh expects a list of patches")
    return root


def child(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def scalar(node: Node | None, key: str) -> str:
    found = child(node, key)
    return str(found.value) if isinstance(found, ScalarNode) else ""


def inserted(root: SequenceNode | None) -> Iterator[Node]:
    for patch in root.value if root else ():
        if isinstance(rows := child(patch, "insert"), SequenceNode):
            yield from rows.value


def is_ours(row: Node) -> bool:
    return bool(_OURS.fullmatch(scalar(row, "id")))


def _decode(content: bytes) -> tuple[str, str]:
    text = content.decode()
    return (_BOM, text[1:]) if text.startswith(_BOM) else ("", text)


def _plain(node: Node) -> object:
    if isinstance(node, MappingNode):
        return {str(name.value): _plain(value) for name, value in node.value}
    return [_plain(item) for item in node.value] if isinstance(node, SequenceNode) else node.value


def _with_rows(text: str, rows: Sequence[Row], marker: str) -> str:
    root = parse(text)
    note = f"{marker}: written by `tezgah install`"
    if root is None:
        return _with_block(text, len(text), "", rows, note + (_HAD_NO_LIST if text else ""))
    start, end = root.start_mark.index, root.end_mark.index
    if _EMPTY_LIST.fullmatch(text, start, end):
        text = text[:start] + _SET_ASIDE + text[start:]
        return _with_block(text, _line_end(text, start), "", rows, note)
    if root.flow_style:
        at = root.value[0].start_mark.index if root.value else text.index("[", start) + 1
        item = json.dumps({"insert": rows}, ensure_ascii=False)
        return text[:at] + item + (", " if root.value else "") + text[at:]
    dash = _dash(text, root.value[0])
    return _with_block(text, end, " " * (dash - _line_start(text, dash)), rows, note)


def _with_block(text: str, at: int, indent: str, rows: Sequence[Row], note: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [f"- insert: # {note}"]
    for row in rows:
        for number, (key, value) in enumerate(row.items()):
            lines.append(f"    {' ' if number else '-'} {key}: {json.dumps(value, ensure_ascii=False)}")
    block = newline.join(indent + line for line in lines)
    # A file that ends without a line break still does afterwards.
    return text[:at] + (block + newline if text[:at][-1:] in ("", "\n") else newline + block) + text[at:]


def _without_ours(original: str) -> str:
    text = original
    while span := _next_cut(text):
        text = text[: span[0]] + text[span[1] :]
    if text == original:
        return text
    emptied = parse(text) is None
    if (aside := text.find(_SET_ASIDE)) >= 0:
        return text[:aside] + text[aside + len(_SET_ASIDE) if emptied else _line_end(text, aside) :]
    if emptied and text and _HAD_NO_LIST not in original:
        # dsh does not start on a file of comments alone.
        return text + ("" if text.endswith("\n") else "\n") + "[]\n"
    return text


def _next_cut(text: str) -> tuple[int, int] | None:
    root = parse(text)
    for number, patch in enumerate(root.value if root else ()):
        rows = child(patch, "insert")
        if root and isinstance(rows, SequenceNode) and any(ours := [is_ours(row) for row in rows.value]):
            return _span(text, root, number) if all(ours) else _span(text, rows, ours.index(True))
    return None


def _span(text: str, items: SequenceNode, number: int) -> tuple[int, int]:
    """One item of a list, with its comma or its whole lines."""
    item = items.value[number]
    if items.flow_style:
        if number + 1 < len(items.value):
            return item.start_mark.index, items.value[number + 1].start_mark.index
        return (items.value[number - 1].end_mark if number else item.start_mark).index, item.end_mark.index
    start, end = _line_start(text, _dash(text, item)), _line_end(text, _last_index(item))
    if start and not text[:end].endswith("\n"):
        start -= 2 if text[:start].endswith("\r\n") else 1
    return start, end


def _last_index(node: Node) -> int:
    """A block's own end mark lies past the comments that follow it, which may be the user's."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return int(node.end_mark.index) - 1
    return _last_index(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def _dash(text: str, item: Node) -> int:
    """The `-` that opens an item of a block list: the nearest before it that begins a line."""
    start = _line_start(text, item.start_mark.index)
    while start and not text[start : _line_end(text, start)].lstrip(" ").startswith("-"):
        start = _line_start(text, start - 1)
    return text.index("-", start)


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def _line_end(text: str, index: int) -> int:
    return text.find("\n", index) + 1 or len(text)
