"""Points an agent to the code graph before it pays for a subagent that would search the text."""

from __future__ import annotations

from tezgah_core.gate.case import GateCase, deny
from tezgah_core.sdk.actions import Spawn
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    kinds = {action.kind.lower() for action in case.call.actions if isinstance(action, Spawn)}
    if kinds.isdisjoint(("explore", "explorer")):
        return None
    from tezgah_core.workspace.graph import has_index

    if not (has_index(case.scope) and case.first_time("explorer")):
        return None
    return deny(
        "this repository has a code graph, which answers most such questions in one call. Use the codegraph "
        'tools or `codegraph explore "QUESTION"` first. If that is not enough, repeat this call.'
    )


RULE = Rule("explorer", "an explore subagent where a code-graph index exists", check, "graph", "deny once")
