"""Finds credentials by their shape."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

_KEY_MARKER = "PRIVATE KEY"
# The body ends at the first character that neither base64, a PEM header nor an escaped newline has.
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?P<body>(?:[\w+/=\s\\:,.'\"]++|-(?!-))*+)(?:-----END [A-Z0-9 ]{0,40}-----)?"
)
# A token may follow an escape such as `\n` or `%20`, but not a letter of some longer word.
_BOUNDARY = r"(?:(?<![A-Za-z0-9]{0})|(?<=\\[nrt]{0})|(?<=%[0-9A-F][0-9A-F]{0}))"
_FEWEST_DISTINCT = 6
_SHORTEST_TOKEN = 20
_WORD_MASK = bytes(b" w"[chr(code).isalnum() or chr(code) in "_-./+="] for code in range(256))
_LONG_WORD = re.compile(b"w" * _SHORTEST_TOKEN + b"w*")

compiled = cache(re.compile)


class Secret(NamedTuple):
    """`random` is the part of `value` that the vendor drew."""

    name: str
    start: int
    value: str
    random: str


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _shapes() -> list[tuple[str, str, str]]:
    return [(start, row["name"], row["rest"]) for row in table()["shapes"] for start in row["starts"]]


def shaped_like_secrets(text: str) -> Iterator[Secret]:
    """Placeholders too, in no particular order."""
    long_words = _long_words(text)
    for start, name, rest in [shape for shape in _shapes() if shape[0] in long_words] if long_words else ():
        literal = re.escape(start)
        for found in compiled(f"{literal}{_BOUNDARY.format(literal)}({rest})", re.ASCII).finditer(text):
            yield Secret(name, found.start(), found[0], found[1])
    if _KEY_MARKER in text:
        for found in compiled(_PRIVATE_KEY).finditer(text):
            yield Secret("private key", found.start(), found[0], found["body"])


def _long_words(text: str) -> str:
    """The little of a text that could hold a token, so that the rest is not searched once for each shape."""
    encoded = text.encode("ascii", "replace")
    spans = (found.span() for found in _LONG_WORD.finditer(encoded.translate(_WORD_MASK)))
    return " ".join(text[start:end] for start, end in spans)


def find_secrets(text: str) -> list[Secret]:
    """Those that could be real, in the text's order."""
    return sorted(filter(_could_be_real, shaped_like_secrets(text)), key=lambda secret: secret.start)


def _could_be_real(secret: Secret) -> bool:
    if secret.name == "private key":
        runs = compiled(r"[A-Za-z0-9+/]{32,}+").findall(secret.random)
        return any(len(set(run)) >= _FEWEST_DISTINCT for run in runs)
    lowered = secret.random.lower()
    if len(set(lowered)) < _FEWEST_DISTINCT or any(word in lowered for word in table()["placeholders"]):
        return False
    return not compiled(r"[a-z]{1,12}+(?:[-_.][a-z]{1,12}+)++").fullmatch(secret.random)
