"""What the rules read from an MCP call, beyond the files and commands that the reader finds in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tezgah_core.gate.case import GateCase
from tezgah_core.sdk.actions import CallMcp

_POSTING_VERBS = frozenset(
    "add comment commit create edit merge patch post publish push put reply save send submit "
    "update upload write".split()
)
_READING_VERBS = frozenset(("get", "list", "search", "read", "find", "fetch"))


def mcp_calls(case: GateCase) -> list[CallMcp]:
    return [action for action in case.call.actions if isinstance(action, CallMcp)]


def name_words(call: CallMcp) -> list[str]:
    """`createPullRequest` and `create_pull_request` give the same words."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]++|[A-Z]++", call.tool)]


def posts(call: CallMcp) -> bool:
    words = name_words(call)
    return bool(_POSTING_VERBS.intersection(words)) and not _READING_VERBS.intersection(words)


def texts_by_key(call: CallMcp) -> Iterator[tuple[str, str]]:
    """Each string at any depth, with the lower-case key that holds it."""
    pending: list[tuple[str, object]] = [("", call.arguments)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, Mapping):
            pending.extend((str(name).lower(), item) for name, item in value.items())
        elif isinstance(value, list | tuple):
            pending.extend((key, item) for item in value)
