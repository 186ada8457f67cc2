"""Points an agent to the code graph at its first text search for a symbol."""

from __future__ import annotations

import re

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.actions import Search
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict
from tezgah_core.shell.options import parse

_SEARCHERS = frozenset(("grep", "egrep", "rg", "ag", "ack"))
_NAME = re.compile(r"(?:(?:def|class|func|fn|function) )?(?:\\b)?([A-Za-z_]\w{2,80}+)(?:\\b|\\?\()?")
# snake_case or camelCase. A plain word, or a name in capitals, is as likely to be text or config.
_CODE_LIKE = re.compile(r"[a-z0-9]_[a-z]|[a-z][A-Z]")


def check(case: GateCase) -> Verdict | None:
    patterns = [action.pattern for action in case.call.actions if isinstance(action, Search)]
    for run in case.runs:
        if run.program in _SEARCHERS and not (run.fed_by or run.remote) and case.reading.read_only:
            patterns += parse(run).operands[:1]
    names = (found[1] for found in map(_NAME.fullmatch, patterns) if found)
    if not (symbol := next(filter(_CODE_LIKE.search, names), None)):
        return None
    from tezgah_core.workspace.graph import has_index

    if not (has_index(case.scope) and case.first_time("nudge")):
        return None
    return deny(
        f"this repository has a code graph. For where {symbol} is defined and used, ask the codegraph tools "
        f"or run `codegraph callers {symbol}`. If you want the text matches, repeat this search."
    )


RULE = Rule("nudge", "the first symbol search where a code-graph index exists", check, "graph", "deny once")
