"""Unified diffs and `*** Begin Patch` envelopes, as writes and removals."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from tezgah_core.sdk.effects import Remove, Write
from tezgah_core.shell.escapes import unescape
from tezgah_core.shell.state import locate

_ENVELOPE_FILE = re.compile(
    r"\n[ \t]*+\*\*\* (Add|Update|Delete) File: ([^\n]++)(?:\n\*\*\* Move to: ([^\n]++))?"
)
_DIFF_FILE = re.compile(
    r"\n(?:--- ([^\n]++)\n\+\+\+ ([^\n]++)(?=\n@@)"
    r"|rename from ([^\n]++)\nrename to ([^\n]++)|diff --git [^\n]*+)"
)
_NOWHERE = "/dev/null"


def read_patch(
    text: str, cwd: Path, *, strip: int | None = None, reverse: bool = False
) -> list[Write | Remove]:
    """Without `strip`, git's `a/` and `b/` come off the names."""
    text = "\n" + text.removeprefix("\ufeff").replace("\r\n", "\n")
    if re.search(r"\n[ \t]*+\*\*\* Begin Patch", text):
        return list(_envelope(text, cwd))
    return list(_diff(text, cwd, strip, reverse=reverse))


def _sections(header: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    for found, following in pairwise([*header.finditer(text), None]):
        if found:
            yield found, text[found.end() : following.start() if following else None]


def _envelope(text: str, cwd: Path) -> Iterator[Write | Remove]:
    for found, body in _sections(_ENVELOPE_FILE, text):
        path = locate(cwd, found[2].strip())
        if found[1] == "Delete":
            yield Remove(path)
        elif found[1] == "Add":
            yield Write(path, _side(body, "+"), whole=True)
        elif found[3]:
            target = locate(cwd, found[3].strip())
            yield Remove(path, moved_to=target)
            yield Write(target, _side(body, "+"), _side(body, "-"), source=path)
        else:
            yield _edit(path, body, "-", "+")


def _diff(text: str, cwd: Path, strip: int | None, *, reverse: bool) -> Iterator[Write | Remove]:
    order = -1 if reverse else 1
    gone, added = ("-", "+")[::order]
    for found, body in _sections(_DIFF_FILE, text):
        if found[3]:
            source, target = (locate(cwd, _name(name, 0)) for name in found.group(3, 4)[::order])
            yield Remove(source, moved_to=target)
            yield Write(target, whole=True, source=source)
        elif found[1]:
            old, new = (_name(name, strip) for name in found.group(1, 2)[::order])
            if new == _NOWHERE:
                yield Remove(locate(cwd, old))
            elif old == _NOWHERE:
                yield Write(locate(cwd, new), _side(body, added), whole=True)
            else:
                yield _edit(locate(cwd, new), body, gone, added)


def _edit(path: Path, body: str, gone: str, added: str) -> Write:
    """Both sides keep the context lines, as an edit tool's old and new text do."""
    return Write(path, _side(body, added + " "), _side(body, gone + " "))


def _side(body: str, signs: str) -> str:
    lines = re.findall(rf"\n[{re.escape(signs)}]([^\n]*+)", body)
    return "\n".join(lines) + "\n" if lines else ""


def _name(header: str, strip: int | None) -> str:
    name = header.partition("\t")[0].strip()
    if name.startswith('"'):
        # git quotes a name with unusual characters, and spells its bytes in octal.
        name = unescape(name.strip('"').encode(errors="replace").decode("latin-1"))
        name = name.encode("latin-1", "replace").decode(errors="replace")
    if name == _NOWHERE:
        return name
    if strip is None:
        return name[2:] if name.startswith(("a/", "b/")) else name
    return name.split("/", strip)[-1]
