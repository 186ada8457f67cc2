"""A line at a glance."""

from __future__ import annotations

from collections import Counter

from attrs import frozen

from tezgah_core.workspace.research.checking import check_line, errors_in
from tezgah_core.workspace.research.claims import NAME
from tezgah_core.workspace.research.line import Line, UnreadableError
from tezgah_core.workspace.research.model import Criterion, State
from tezgah_core.workspace.research.ordering import History


@frozen
class Overview:
    """`claims` counts them by status."""

    slug: str
    shelf: str
    phase: str
    question: str
    success: tuple[Criterion, ...]
    claims: dict[str, int]
    experiments: int
    errors: int
    warnings: int

    def worded(self) -> str:
        claims = ", ".join(f"{count} {status}" for status, count in self.claims.items()) or "none"
        rows = [f"{self.slug} ({self.shelf}, {self.phase}): {self.question}"]
        rows += (f"  {one.id} [{one.verdict or 'unsettled'}] {one.criterion}" for one in self.success)
        rows.append(f"  experiments: {self.experiments}; claims: {claims}")
        if self.errors or self.warnings:
            rows.append(f"  errors: {self.errors}, warnings: {self.warnings}. See `tezgah research check`.")
        return "\n".join(rows)


def overview(line: Line, history: History) -> Overview:
    problems = check_line(line, history)
    try:
        state, claims = line.state(), line.rows(NAME)[0]
    except UnreadableError:
        state, claims = State("", "unreadable"), {}
    statuses = dict(Counter(str(claim.get("status")) for claim in claims.values()))
    errors, phase = len(errors_in(problems)), "closed" if state.closed else state.phase
    counts = (len(line.experiments()), errors, len(problems) - errors)
    return Overview(line.slug, line.shelf, phase, state.question, state.success, statuses, *counts)
