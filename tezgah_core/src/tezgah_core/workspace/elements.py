"""The status line's task, plans and idx."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.sdk.status import Segment, Tone
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.graph import Index, index_state
from tezgah_core.workspace.plans import plan_counts
from tezgah_core.workspace.task import active_task

_TONES = {Index.CURRENT: Tone.GOOD, Index.BEHIND: Tone.WAITING, Index.MISSING: Tone.BAD}


def workspace_segments(scope: Scope) -> Iterator[Segment]:
    if task := active_task(scope):
        phase, tone = ("unreadable", Tone.BAD) if task.problem else (task.phase.value, Tone.PLAIN)
        yield Segment("task", f"task {task.id} {phase}", tone, f"{task.id} {phase[:4]}", priority=70)
    counts = plan_counts(scope)
    if counts.open:
        blocked, tone = (f" ({counts.blocked} blk)", Tone.WAITING) if counts.blocked else ("", Tone.DIM)
        yield Segment("plans", f"plans {counts.open}{blocked}", tone, f"⋮{counts.open}", priority=25)
    index = index_state(scope)
    yield Segment("idx", f"idx{index}", _TONES.get(index, Tone.DIM), f"⌕{index}", priority=12)
