"""Makes arguments of a word's pieces: braces, the tilde, field splitting and wildcards, in bash's order."""

from __future__ import annotations

import glob
import re
from enum import Enum, auto
from itertools import groupby, pairwise

from tezgah_core.sdk.effects import UNKNOWN, Glob
from tezgah_core.shell.state import Shell
from tezgah_core.shell.targets import Selection

_BRACE_RESULTS = 256
_SEQUENCE = re.compile(r"(-?\d{1,9}|[A-Za-z])\.\.(-?\d{1,9}|[A-Za-z])(?:\.\.-?(\d{1,9}))?", re.ASCII)
_WILDCARD = re.compile(r"[*?]|\[[^][]++\]")


class Kind(Enum):
    BARE = auto()
    QUOTED = auto()
    EXPANDED = auto()
    """The result of an unquoted expansion."""
    BREAK = auto()
    """Between two elements of `"$@"`."""
    BLANK = auto()
    """Between two words that tree-sitter took for one."""


Piece = tuple[str, Kind]


def fields(pieces: list[Piece], shell: Shell) -> list[str]:
    if (" ", Kind.BLANK) in pieces:
        groups = groupby(pieces, key=lambda piece: piece[1] is Kind.BLANK)
        return [field for blank, word in groups if not blank for field in fields(list(word), shell)]
    braced = any(kind is Kind.BARE and "{" in text for text, kind in pieces)
    words = _braces(pieces, shell) if braced else [pieces]
    return [field for word in words for field in _split(with_home(word, shell), shell)]


def with_home(pieces: list[Piece], shell: Shell) -> list[Piece]:
    if not pieces or pieces[0][1] is not Kind.BARE or "~" not in pieces[0][0]:
        return pieces
    found = re.match(r"([A-Za-z_]\w*+=)?~([\w+-]*+)(?=/|\Z)", pieces[0][0])
    if not found or (found.end() == len(pieces[0][0]) and len(pieces) > 1):
        return pieces
    name = {"": "HOME", shell.value("USER"): "HOME", "+": "PWD", "-": "OLDPWD"}.get(found[2])
    if name is None:
        return pieces
    home = (found[1] or "") + (shell.value(name) or UNKNOWN)
    return [(home, Kind.QUOTED), (pieces[0][0][found.end() :], Kind.BARE), *pieces[1:]]


def _split(pieces: list[Piece], shell: Shell) -> list[str]:
    words: list[list[Piece]] = [[]]
    for text, kind in pieces:
        if kind is Kind.BREAK:
            words.append([])
        elif kind is Kind.EXPANDED and not isinstance(text, Glob | Selection):
            shell.found.budget.spend_tokens(len(text) // 100)
            first, *others = re.split(r"[ \t\n]++", text)
            words[-1] += [(first, kind)] if first else []
            for other in others:
                words.append([(other, kind)] if other else [])
        elif text or kind is Kind.QUOTED:
            words[-1].append((text, kind))
    shell.found.budget.spend_tokens(len(words))
    return [_joined(word) for word in words if word]


def _joined(pieces: list[Piece]) -> str:
    """A loop's variable that stands for the matches of a wildcard, or of `find`, stays such a word."""
    if len(pieces) == 1 and isinstance(pieces[0][0], Glob | Selection):
        return pieces[0][0]
    text = "".join([text for text, _ in pieces])
    wild = (
        isinstance(part, Glob) or (kind is not Kind.QUOTED and _WILDCARD.search(part))
        for part, kind in pieces
    )
    if not any(wild):
        return text
    word = Glob(text)
    word.pattern = "".join(map(_as_pattern, pieces))
    return word


def _as_pattern(piece: Piece) -> str:
    text, kind = piece
    return text.pattern if isinstance(text, Glob) else glob.escape(text) if kind is Kind.QUOTED else text


def merged(pieces: list[Piece]) -> list[Piece]:
    """Neighbouring bare pieces as one, so that a `~`, `[...]` or `{...}` is seen whole."""
    out: list[Piece] = []
    for text, kind in pieces:
        if kind is Kind.BARE and out and out[-1][1] is Kind.BARE:
            out[-1] = (out[-1][0] + text, kind)
        else:
            out.append((text, kind))
    return out


def _braces(pieces: list[Piece], shell: Shell) -> list[list[Piece]]:
    tokens: list[Piece] = []
    for text, kind in pieces:
        tokens += (
            [(part, kind) for part in re.split(r"([{},])", text) if part]
            if kind is Kind.BARE
            else [(text, kind)]
        )
    done: list[list[Piece]] = []
    pending = [tokens]
    while pending:
        word = pending.pop()
        shell.found.budget.spend_tokens(len(word))
        if (group := _first_group(word)) is None:
            done.append(merged(word))
            continue
        start, end, choices = group
        if len(done) + len(pending) + len(choices) > _BRACE_RESULTS:
            choices = [[(UNKNOWN, Kind.QUOTED)]]
        pending += [word[:start] + choice + word[end + 1 :] for choice in reversed(choices)]
    return done


def _first_group(word: list[Piece]) -> tuple[int, int, list[list[Piece]]] | None:
    """The leftmost pair of braces that expands: where it starts and ends, and what it stands for."""
    opened: list[list[int]] = []
    groups: list[list[int]] = []
    for at, (text, kind) in enumerate(word):
        if kind is not Kind.BARE:
            continue
        if text == "{":
            opened.append([at])
        elif text == "," and opened:
            opened[-1].append(at)
        elif text == "}" and opened:
            marks = [*opened.pop(), at]
            ranged = at - marks[0] == 2 and word[at - 1][1] is Kind.BARE and _sequence(word[at - 1][0])
            if len(marks) > 2 or ranged:
                groups.append(marks)
    if not groups:
        return None
    marks = min(groups)
    if len(marks) == 2:
        return marks[0], marks[1], [[(item, Kind.QUOTED)] for item in _sequence(word[marks[0] + 1][0])]
    return (
        marks[0],
        marks[-1],
        [word[left + 1 : right] for left, right in pairwise(marks)],
    )


def _sequence(text: str) -> list[str]:
    found = _SEQUENCE.fullmatch(text)
    if not found or found[1].isalpha() != found[2].isalpha():
        return []
    ends, letters = found.group(1, 2), found[1].isalpha()
    first, last = (ord(end) if letters else int(end) for end in ends)
    step = int(found[3] or 1) or 1
    numbers = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    if len(numbers) > _BRACE_RESULTS:
        return [UNKNOWN]
    width = max(map(len, ends)) if any(re.match(r"-?0\d", end) for end in ends) else 0
    return [chr(number) if letters else str(number).zfill(width) for number in numbers]
