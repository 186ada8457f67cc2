"""What a sed script, or a perl one-liner's substitution, puts into a file."""

from __future__ import annotations

import re

from attrs import frozen

_ADDRESS = r"(?:\d++(?:~\d++)?|\$|[+~]\d++|/(?:[^/\\\n]|\\.)*+/[IM]*+)"
_COMMAND = re.compile(rf"[\s;]*+(?:{_ADDRESS}(?:\s*+,\s*+{_ADDRESS})?)?[\s!]*+(\S)?")
_TEXT = re.compile(r"[ \t]*+(?:\\\n?)?((?:[^\\\n]++|\\[\s\S])*+)")
_FLAGS = re.compile(r"[gpiImM\d]*+")
_LABEL = re.compile(r"[^;\n]*+")
_PERL = re.compile(r"(?<![\w$@%])s(?=[/|#!,~@:])|\.g?sub!?\(")


@frozen
class Edit:
    old: str
    new: str


@frozen
class Script:
    """`prints_only` means that all of it was understood, and that no command runs a program or writes."""

    edits: tuple[Edit, ...]
    prints_only: bool


def read_sed(script: str) -> Script:
    edits: list[Edit] = []
    at = 0
    while (command := _COMMAND.match(script, at)) and (letter := command[1]):
        at = command.end()
        if letter in "sy" and (found := _substitution(script, at)):
            edit, at = found
            edits.append(edit)
            at = _past(_FLAGS, script, at)
        elif letter in "aic" and (text := _TEXT.match(script, at)):
            edits.append(Edit("", _plain(text[1]) + "\n"))
            at = text.end()
        elif letter in ":btT":
            at = _past(_LABEL, script, at)
        elif letter not in "{}=dDgGhHlnNpPqQxz":
            return Script(tuple(edits), prints_only=False)
    return Script(tuple(edits), prints_only=True)


def perl_edits(code: str) -> list[Edit]:
    """Where no `s///` is found, all of the code counts as text that may reach the file."""
    edits = []
    at = 0
    while (
        (start := _PERL.search(code, at)) and start[0] == "s" and (found := _substitution(code, start.end()))
    ):
        edit, at = found
        edits.append(edit)
    return edits or ([Edit("", code)] if code else [])


def _substitution(script: str, at: int) -> tuple[Edit, int] | None:
    mark = re.escape(script[at : at + 1])
    part = rf"((?:[^\\{mark}]++|\\[\s\S])*+){mark}"
    found = re.compile(part * 2).match(script, at + 1) if mark else None
    if found is None:
        return None
    old = _plain(found[1].removeprefix("^").removesuffix("$"))
    # `&` repeats what matched. It is spelled out only while that stays small.
    pieces = re.split(r"(?<!\\)&", found[2])
    return Edit(old, (old if len(pieces) < 10 else "&").join(map(_plain, pieces))), found.end()


def _past(pattern: re.Pattern[str], script: str, at: int) -> int:
    found = pattern.match(script, at)
    return found.end() if found else at


def _plain(text: str) -> str:
    return re.sub(r"\\([\s\S])", lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text)
