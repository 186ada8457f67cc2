"""Which open lines have errors.

Every session start asks, so the worker keeps the answer until a file changes.
"""

from __future__ import annotations

from pathlib import Path

from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.checking import check_line, errors_in
from tezgah_core.workspace.research.line import OPEN, Line, lines
from tezgah_core.workspace.research.ordering import History
from tezgah_core.workspace.store import location

_known: dict[Path, tuple[int, bool]] = {}


def broken_lines(scope: Scope) -> list[str]:
    history, broken = History(scope), []
    for line in lines(scope, OPEN):
        stamp, known = _stamp(line), _known.get(line.folder)
        if known is None or known[0] != stamp:
            known = _known[line.folder] = stamp, bool(errors_in(check_line(line, history)))
        if known[1]:
            broken.append(line.slug)
    return broken


def _stamp(line: Line) -> int:
    paths = (*line.folder.rglob("*"), *location(line.scope).glob(".git/logs/HEAD"))
    return hash(tuple((path, (found := path.lstat()).st_size, found.st_ctime_ns) for path in paths))
