"""Takes secrets out of text before it is stored, shown or sent."""

from __future__ import annotations

import re

_TOKEN = re.compile(r"\b(?:gh[pousr]_|sk-|xox[abprs]-|AKIA)[\w-]{16,}")
_MARGIN = 4_096


def redact(text: str) -> str:
    return _TOKEN.sub("[redacted]", text)


def excerpt(text: str, limit: int) -> str:
    """Redacts and then cuts, at a cost that depends on `limit` and not on the text's length."""
    head = text[: limit + _MARGIN]
    if len(head) < len(text):
        # Half of a secret no longer looks like one.
        head = head[: max(head.rfind(" "), head.rfind("\n"), limit)]
    clean = redact(head)
    return clean if len(clean) <= limit and len(head) == len(text) else f"{clean[: limit - 1]}…"
