"""Starts a line, settles its criteria and ends it. A refusal comes before any write."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from attrs import evolve

from tezgah_core.sdk.errors import MisuseError, TezgahError
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.checking import check_line, errors_in
from tezgah_core.workspace.research.claims import Proofs, claim_ids
from tezgah_core.workspace.research.line import DONE, OPEN, SLUG, Line, lines
from tezgah_core.workspace.research.model import HEADINGS, RULES, Problem
from tezgah_core.workspace.research.ordering import History
from tezgah_core.workspace.store import commit, editing, rewrite


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def refuse_for(problems: list[Problem], refusal: str) -> None:
    if errors := errors_in(problems):
        raise TezgahError("\n".join((f"{refusal}:", *(f"  {one.place}: {one.message}" for one in errors))))


def log(line: Line, decision: str) -> None:
    entry = f"- {now()} {' '.join(decision.split())}\n"
    rewrite(line.folder / "log.md", lambda text: f"{text.rstrip() or '# Log'}\n{entry}")


def save_state(line: Line, data: dict[str, Any]) -> None:
    rewrite(line.folder / "state.json", lambda _: json.dumps(data, indent=2, ensure_ascii=False) + "\n")


def start(
    scope: Scope,
    slug: str,
    ask: str,
    *,
    question: str,
    criteria: Sequence[str],
    evaluation: dict[str, str],
    beside: str,
) -> Line:
    """`beside` is the reason for opening it while another line is open."""
    if not SLUG.fullmatch(slug):
        raise MisuseError(f"{slug!r} is no slug: use up to 80 lowercase letters, digits and hyphens.")
    if not ask.strip():
        raise MisuseError("--ask is empty. Give the request in the user's own words.")
    with editing(scope) as workspace:
        if any(line.slug == slug for line in lines(scope)):
            raise TezgahError(f"the line {slug} exists. Choose another slug.")
        for other in lines(scope, OPEN):
            if not beside.strip():
                raise TezgahError(
                    f"{other.slug} is still open. Conclude or close it, or give --allow-open REASON."
                )
            refuse_for(check_line(other, History(scope)), f"mend {other.slug} before you open another line")
        line = Line(scope, workspace / "research" / OPEN / slug)
        success = [
            {"id": f"S{number}", "criterion": text} for number, text in enumerate(criteria or [ask], 1)
        ]
        state = {"rules": RULES, "question": question or ask, "ask": ask, "success": success}
        locked = {**evaluation, "locked_at": now() if all(evaluation.values()) else ""}
        save_state(line, {**state, "phase": "bootstrap", "direction": "undecided", "evaluation": locked})
        headings = "".join(f"\n## {heading}\n" for heading in HEADINGS)
        rewrite(line.folder / "findings.md", lambda _: f"# Findings\n{headings}")
        (line.folder / "claims.jsonl").touch()
        log(line, f"Opened beside another line: {beside}" if beside else "Opened.")
        commit(scope, f"Open the research line {slug}", line.folder)
    return line


def settle(line: Line, criterion: str, verdict: str, evidence: str) -> None:
    with editing(line.scope):
        ids = [known.id.lower() for known in line.state().success]
        if criterion.lower() not in ids:
            raise MisuseError(
                f"{line.slug} has no criterion {criterion}. `tezgah research status` lists them."
            )
        if evidence not in claim_ids(line) and not Proofs(line).resolve(evidence):
            raise TezgahError(
                f"the evidence {evidence!r} is no claim's id, and no file of the line or repository."
            )
        data = line.document("state.json")
        data["success"][ids.index(criterion.lower())].update(verdict=verdict, evidence=evidence)
        save_state(line, data)
        log(line, f"{criterion} is {verdict}, by {evidence}.")


def conclude(line: Line) -> list[Problem]:
    """Returns the warnings that remain."""
    with editing(line.scope):
        state = line.state()
        if waiting := [criterion.id for criterion in state.success if not criterion.verdict]:
            raise TezgahError(
                f"{', '.join(waiting)} has no verdict yet. Use `tezgah research verdict`, or `close`."
            )
        problems = check_line(line, History(line.scope), state=evolve(state, phase="concluded", closed=None))
        refuse_for(problems, f"{line.slug} cannot be concluded")
        _finish(line, "Concluded.", {})
    return problems


def close(line: Line, limit: str, acknowledged: str | None) -> None:
    if not limit.strip():
        raise MisuseError("--limit is empty. Say what the line leaves unanswered.")
    with editing(line.scope):
        unmet = [criterion.id for criterion in line.state().success if criterion.verdict != "met"]
        if unmet and acknowledged is None:
            raise TezgahError(f"{', '.join(unmet)} is not met. Tell the user, then add --ack.")
        closed = {"at": now(), "limit": limit, "unmet": unmet, "ack": acknowledged}
        _finish(line, f"Closed unfinished: {limit}", {"closed": closed})


def _finish(line: Line, decision: str, more: dict[str, Any]) -> None:
    target: Path = line.folder.parents[1] / DONE / line.slug
    if target.exists():
        raise TezgahError(f"{target} exists. Rename one of the two lines.")
    save_state(line, {**line.document("state.json"), "phase": "concluded", "direction": "conclude", **more})
    log(line, decision)
    target.parent.mkdir(exist_ok=True)
    line.folder.rename(target)
    commit(line.scope, f"Finish the research line {line.slug}", line.folder, target)
