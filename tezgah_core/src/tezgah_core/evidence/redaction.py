"""Takes secrets out of text before it is stored, shown or sent."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from tezgah_core.evidence.secrets import compiled, shaped_like_secrets, table

HIDDEN = "[redacted]"
_MARGIN = 4_096
_SHORTEST = 8

_VALUE = r"""(?:\\"(?P<a>[^"\\\n]++)|"(?P<b>(?:[^"\\\n]|\\.)++)|'(?P<c>[^'\n]++)|(?P<d>[^\s"'`,;&)}\\]++))"""
# Each pattern captures what to hide, and runs only on a text that holds one of its lower-case hints.
_IN_CONTEXT = (
    (
        ("authorization",),
        r"""(?i)authorization\\?["']?[ \t]*+[:=][ \t]*+\\?["']?(?:[a-z]{3,12} ++)?([^\s"'\\]++)""",
    ),
    (("bearer ",), r"(?i)bearer ++((?=[a-z]*+[^a-z\s])[\w.~+/=-]{8,}+|[a-z]{20,}+)"),
    (("://",), r"://[^\s/:@]{0,200}+:([^\s/]{1,200})@"),
    (("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"),
    (("curl ",), r"""\s(?:-u|--user)[ =]?["']?[^\s:]{1,100}+:([^\s"']++)"""),
    (("mysql", "mariadb"), r"""\s-p["']?([^\s"']++)"""),
    (("sshpass ", " login ", "redis-cli "), r"""\s-[pa] ++["']?([^\s"']++)"""),
)
# References and plain settings, which are worth more in a log than they give away.
_HARMLESS = (
    r"(?i)\$[{(]?[a-z_]\w*+\}?|true|false|none|null|\d{1,5}|os\.(?:environ|"
    r"getenv).*|process\.env.*|\[redacted\]"
)


def redact(text: str) -> str:
    spans = sorted(hidden_spans(text)) if len(text) >= _SHORTEST else ()
    if not spans:
        return text
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        if start >= position:
            pieces += (text[position:start], HIDDEN)
        position = max(position, end)
    return "".join((*pieces, text[position:]))


def excerpt(text: str, limit: int) -> str:
    """Redacts and then cuts, at a cost that depends on `limit` and not on the text's length."""
    head = text[: limit + _MARGIN]
    if len(head) < len(text):
        # Half of a secret no longer looks like one.
        head = head[: max(head.rfind(" "), head.rfind("\n"), limit + _MARGIN // 2)]
    clean = redact(head)
    return clean if len(clean) <= limit and len(head) == len(text) else f"{clean[: limit - 1]}…"


def hidden_spans(text: str) -> Iterator[tuple[int, int]]:
    """What `redact` takes out."""
    for secret in shaped_like_secrets(text):
        yield secret.start, secret.start + len(secret.value)
    lowered = text.lower()
    patterns = [compiled(pattern) for hints, pattern in _IN_CONTEXT for hint in hints if hint in lowered]
    if any(map(lowered.__contains__, table()["names"])):
        patterns += _named()
    for pattern in patterns:
        for found in pattern.finditer(text):
            group = found.lastindex or 0
            if not compiled(_HARMLESS).fullmatch(found[group]):
                yield found.span(group)


@cache
def _named() -> list[re.Pattern[str]]:
    """`NAME=value`, `"name": "value"` and `--name value`. `path.py::test_token` and `a == b` are neither."""
    name = rf"(?:{'|'.join(map(re.escape, table()['names']))})[\w-]{{0,40}}+"
    assigned = rf"""{name}\\?["']?\]?[ \t]{{0,8}}+(?::=|=>|=(?!=)|:(?!:))[ \t]{{0,8}}+{_VALUE}"""
    flagged = rf"(?<![\w-])--?[\w-]{{0,30}}?{name} ++(?![-<>|]){_VALUE}"
    return [re.compile(assigned, re.IGNORECASE), re.compile(flagged, re.IGNORECASE)]
