"""Cuts a Markdown reply into sentences of tokens, apart from its code. It knows no language."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from attrs import frozen

READ_LIMIT = 200_000
"""Of a longer reply, half of this is read from each end."""

_FOLDED = str.maketrans("çğıöşüâîû’‘", "cgiosuaiu''", "\u0307\ufe0f")
_FENCE = re.compile(r"(?:[-*+] |\d{1,3}\. )?(`{3,}|~{3,})[^`]*$")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_RULER = re.compile(r"[\s|:-]*$")
_TOKEN = re.compile(
    r"""`[^`]{1,300}` | "[^"]{1,300}" | “[^”]{1,300}” | «[^»]{1,300}» | ~~[^~]{1,300}~~
    | (?<!\w)['‘][^'‘’]{1,200}['’](?!\w) | \]\([^()\s]{1,500}\) | https?://\S{0,500}[\w/]
    | \[[ xX]\] | \#\d{1,9} | \d{1,3}(?:[,.]\d{3})+(?![\w.]) | \d{1,9}\ /\ \d{1,9} | %?\d{1,3}%|%\d{1,3}
    | [^\W_]\w*(?:(?:[./'’]|::)\w+)* | (?<=\s)--?(?=\s) | [-=]> | [.!?](?![\w/])
    | [,;:|()=—–→✅✓✔☑🟢❌✗✘🔴⚠]""",
    re.VERBOSE,
)


@frozen
class Sentence:
    """`lead` is the heading or the line with a colon that it stands under.

    `asserted` is false for a quotation and a table's header, which claim nothing.
    """

    tokens: tuple[str, ...]
    asserted: bool = True
    lead: tuple[str, ...] = ()


@frozen
class Prose:
    """`code` holds the lines of the code blocks. `longest_list` counts top-level items."""

    sentences: tuple[Sentence, ...]
    code: tuple[str, ...]
    longest_list: int


def fold(text: str) -> str:
    """Lower case with no Turkish accents, since people type it both ways."""
    return text.lower().translate(_FOLDED)


def read_prose(reply: str) -> Prose:
    if len(reply) > READ_LIMIT:
        reply = f"{reply[: READ_LIMIT // 2]}\n{reply[-READ_LIMIT // 2 :]}"
    lines, code = _without_code(unicodedata.normalize("NFC", reply).lstrip("\ufeff").splitlines())
    sentences: list[Sentence] = []
    heading: tuple[str, ...] = ()
    lead: tuple[str, ...] = ()
    items = longest = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        text = line.strip()
        if _RULER.match(text):
            continue
        bullet = _BULLET.match(text)
        items = items + (line[0] != " ") if bullet else items * (line[0] == " ")
        longest = max(longest, items)
        is_heading = text.startswith("#") or (text.startswith("**") and text.find("**", 2) == len(text) - 2)
        is_header = "|" in following and bool(_RULER.match(following))
        tokens = _TOKEN.findall(text[bullet.end() if bullet else 0 :].strip("|"))
        if is_heading:
            heading = lead = ()
            tokens = [token for token in tokens if token != "?"]
        elif not (bullet or line[0] in " |"):
            lead = ()
        found = [
            Sentence(part, not (is_header or text[0] == ">"), lead or heading) for part in _split(tokens)
        ]
        sentences += found
        if found and is_heading:
            heading = found[-1].tokens
        elif found and not bullet and tokens[-1] == ":":
            lead = found[-1].tokens
    return Prose(tuple(sentences), tuple(code), longest)


def _without_code(lines: list[str]) -> tuple[list[str], list[str]]:
    """Also joins the lines of a paragraph that was wrapped."""
    prose: list[list[str]] = []
    code: list[str] = []
    fence = previous = ""
    for line in lines:
        text = line.strip()
        if fence:
            fence = "" if text.startswith(fence) else fence
            code.append(text)
        elif opening := _FENCE.match(text):
            fence = opening[1]
        elif line.startswith(("    ", "\t")) and not previous and not _BULLET.match(text):
            code.append(text)
        elif len(previous) > 50 and previous[-1].isalpha() and text[:1].islower():
            prose[-1].append(text)
            previous = text
            continue
        else:
            prose.append([line])
            previous = text
            continue
        previous = ""
    return [" ".join(parts) for parts in prose], code


def _split(tokens: list[str]) -> Iterator[tuple[str, ...]]:
    start = 0
    for at, token in enumerate(tokens):
        if token in (".", "!", "?"):
            if at > start:
                yield tuple(tokens[start : at + (token == "?")])
            start = at + 1
    if start < len(tokens):
        yield tuple(tokens[start:])
