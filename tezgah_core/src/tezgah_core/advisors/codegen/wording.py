"""The request to the model, and the files in its reply."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from tezgah_core.advisors.codegen.sources import Source
from tezgah_core.advisors.failures import NoAnswerError

INSTRUCTIONS = (
    "You make a small, exact change to source files. Return each file that you change in full, as a line "
    "`FILE: path` followed by one fenced block, with a fence longer than any inside the file. Use only the "
    "paths given. Change nothing that the task does not need. If you cannot do it from these files alone, "
    "reply with one line: `BLOCKED: reason`."
)

_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*+)")
_PROSE = (".md", ".mdx", ".markdown")
_HEADER = re.compile(r"[#*=\- ]*+(?:FILE|File|PATH|Path):[* ]*+(.+)")


def request_text(task: str, sources: Sequence[Source]) -> str:
    return "\n\n".join((f"Task: {task}", *map(_block, sources)))


def _block(source: Source) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", source.text))])
    note = "\n(This file does not exist yet.)" if source.content is None else ""
    ending = "" if source.text.endswith("\n") or not source.text else "\n"
    return f"FILE: {source.name}\n{fence}\n{source.text}{ending}{fence}{note}"


def returned_files(reply: str, sources: Sequence[Source] = ()) -> dict[str, str]:
    """Each path that the reply names, as it spelled it, with its text."""
    with_fences = {source.name for source in sources if "```" in source.text or "~~~" in source.text}
    lines = reply.replace("\r\n", "\n").split("\n")
    files, position = {}, 0
    while position < len(lines):
        if lines[position].lstrip("*# ").startswith("BLOCKED:"):
            raise NoAnswerError("error", f"the model declined. {lines[position].strip()}")
        if opened := _opening(lines, position):
            name, start = opened
            position = _closing(lines, start, name, name in with_fences or name.endswith(_PROSE))
            files[name] = "".join(f"{line}\n" for line in lines[start + 1 : position])
        position += 1
    return files


def _opening(lines: Sequence[str], position: int) -> tuple[str, int] | None:
    """The path and the line of its fence, if a file begins here."""
    header = _HEADER.fullmatch(lines[position])
    start = position + 1 + (lines[position + 1 : position + 2] == [""])
    if header and start < len(lines) and _FENCE.fullmatch(lines[start]):
        return posixpath.normpath(header[1].strip("`*= \t")), start
    return None


def _closing(lines: Sequence[str], start: int, name: str, holds_fences: bool) -> int:
    """Models reuse the outer fence inside a file that has fences, and add blocks of advice after any file."""
    mark = lines[start][0]
    length = len(lines[start]) - len(lines[start].lstrip(mark))
    last, inner = None, False
    for position in range(start + 1, len(lines)):
        line = lines[position].rstrip()
        if len(line) >= length and not line.strip(mark):
            if not (inner or holds_fences):
                return position
            last, inner = position, False
        elif last is not None and _opening(lines, position):
            break
        elif line.startswith(mark * length):
            inner = True
    if last is None:
        raise NoAnswerError("malformed-reply", f"the block for {name} is never closed")
    return last
