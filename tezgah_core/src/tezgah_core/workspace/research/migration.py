"""Brings a line that was written before this format up to it. It fills in only what the files show."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.claims import NAME, Proofs
from tezgah_core.workspace.research.course import save_state
from tezgah_core.workspace.research.line import DONE, OPEN, Line, UnreadableError, find_line, lines, shaped
from tezgah_core.workspace.research.model import CHOICES, RULES, Claim
from tezgah_core.workspace.store import editing, location, rewrite


def migrate(scope: Scope, slug: str | None, *, dry: bool) -> list[str]:
    """What it changed, or would."""
    top = location(scope) / "research"
    with editing(scope, create=False):
        loose = [Line(scope, state.parent) for state in sorted(top.glob("*/state.json"))]
        chosen = [line for line in (*loose, *lines(scope)) if slug in (None, line.slug)]
        chosen = chosen or ([find_line(scope, slug)] if slug else [])
        # Every line is read before any is written, so that a refusal changes nothing.
        planned = [
            f"{line.slug}: {step}" for line in chosen for step in _steps(line, line in loose, dry=True)
        ]
        for line in () if dry else chosen:
            list(_steps(line, line in loose, dry=False))
    return planned


def _steps(line: Line, is_loose: bool, *, dry: bool) -> Iterator[str]:
    state, data = line.state(), line.document("state.json")
    defaults = {"rules": RULES, "ask": state.question, "direction": state.direction, "success": []}
    if lacking := {key: value for key, value in defaults.items() if key not in data}:
        yield f"state.json gains {', '.join(lacking)}"
        if not dry:
            save_state(line, {**data, **lacking})
    if filled := dict(_with_kinds(line)):
        yield f"{len(filled)} of its claims gain the kind that their proof shows"
        if not dry:
            rewrite(
                line.folder / NAME,
                lambda text: "\n".join(filled.get(at, row) for at, row in enumerate(text.split("\n"), 1)),
            )
    if is_loose:
        target = line.folder.parent / (DONE if state.phase == "concluded" else OPEN) / line.slug
        if target.exists():
            raise UnreadableError(str(target), "it exists, so the older line of that name cannot move there")
        yield f"moves to {target.parent.name}/"
        if not dry:
            target.parent.mkdir(exist_ok=True)
            line.folder.rename(target)


def _with_kinds(line: Line) -> Iterator[tuple[int, str]]:
    proofs = Proofs(line)
    for number, row in line.rows(NAME)[0].items() if line.has(NAME) else ():
        with suppress(UnreadableError):
            names = [] if row.get("kind") else proofs.references(shaped(row, Claim, NAME).proof)
            kinds = (kind for kind in CHOICES["kind"] if any(proofs.resolve(name, kind) for name in names))
            if kind := next(kinds, None):
                yield number, json.dumps({**row, "kind": kind}, ensure_ascii=False)
