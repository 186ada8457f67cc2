"""The status line as commands show it."""

from __future__ import annotations

import shlex
import shutil
import sys

from attrs import evolve, frozen

from tezgah_core.cli.output import printable
from tezgah_core.evidence.visit import Visit
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.events import Session
from tezgah_core.sdk.status import Redraw, Segment
from tezgah_core.status.line import compose
from tezgah_core.status.mode import Mode, current_mode
from tezgah_core.status.settings import load_choices


@frozen
class Standing:
    """Outside the roots, `line` says how to change that, and there is no mode and no segment."""

    path: str
    guarded: bool
    line: str
    mode: Mode | None = None
    session: str | None = None
    segments: tuple[Segment, ...] = ()
    problems: tuple[str, ...] = ()


def standing(visit: Visit) -> tuple[Standing, str]:
    """The facts, and the line for a terminal."""
    scope = visit.scope
    choices = load_choices(scope.config)
    if not scope.governed:
        words = printable(
            f"unguarded here. To guard it, run `tezgah roots add {shlex.quote(str(scope.root))}`."
        )
        return Standing(str(scope.root), False, words, problems=tuple(scope.config.problems)), words
    if name := scope.env.get("TEZGAH_STATUS_HOST"):
        visit = evolve(visit, host=installed().host(name).info)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    line = compose(visit, Redraw(Session(visit.origin.session, scope.cwd), width), choices)
    problems = tuple(filter(None, (*scope.config.problems, choices.problem)))
    mode, session = current_mode(visit).mode, visit.origin.session or None
    return Standing(str(scope.root), True, line.plain, mode, session, line.segments, problems), line.ansi
