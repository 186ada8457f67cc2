"""Writes plans: adding, updating, reviewing and closing, each as one commit in the workspace."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from tezgah_core.evidence.redaction import redact
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace import globs
from tezgah_core.workspace.frontmatter import FENCE, heading, render, with_field
from tezgah_core.workspace.plans import CHECKBOX, DONE, OPEN, Plan, find_plan, read_shelf
from tezgah_core.workspace.store import commit, editing, location, rewrite
from tezgah_core.workspace.task import pin_file, recorded_task

Fields = Mapping[str, str | Sequence[str] | None]

_SLUG_WORDS = 5
_START, _END = "<!-- status:start -->", "<!-- status:end -->"


def add_plan(
    scope: Scope, title: str, *, goal: str, acceptance: Sequence[str], fields: Fields, step: str, slug: str
) -> Plan:
    title = _one_line(title)
    if not title:
        raise TezgahError('a plan needs a title, as in `tezgah plan add "Fix cart totals"`.')
    with editing(scope) as workspace:
        shelf = read_shelf(scope, OPEN, DONE)
        taken = [*(plan.id for plan in shelf.plans), *(plan.id for plan in shelf.broken)]
        number = f"{max((int(one) for one in taken if one.isdecimal()), default=0) + 1:03}"
        name = f"{number}-{_slug(slug or title)}"
        known = {"id": number, "title": title, "status": "open", "branch": f"plan/{name}", "pr": ""}
        head = {**known, "created": _today(), "updated": _today(), **fields}
        lines = [line for key, value in head.items() if value is not None for line in render(key, value)]
        boxes = "\n".join(f"- [ ] {_one_line(item)}" for item in acceptance)
        parts = {"Goal": goal or title, "Acceptance": boxes, "State": "Not started.", "Next": step}
        body = "\n".join(f"## {part}\n{_prose(text)}" for part, text in parts.items())
        path = workspace / OPEN / f"{name}.md"
        rewrite(path, lambda _: "\n".join((FENCE, *lines, FENCE, "", body)))
        record(scope, f"Add plan {number}", path)
        return find_plan(scope, number)


def update_plan(
    scope: Scope,
    name: str,
    fields: Fields,
    *,
    sections: Mapping[str, str] | None = None,
    ticks: Sequence[int] = (),
) -> Plan:
    """A field that is None is removed. `ticks` count the acceptance items from one."""
    with editing(scope, create=False):
        plan = find_plan(scope, name)
        if unknown := [tick for tick in ticks if not 1 <= tick <= len(plan.acceptance)]:
            raise TezgahError(
                f"plan {plan.id} has {len(plan.acceptance)} acceptance items, not {unknown[0]}."
            )

        def edit(text: str) -> str:
            for key, value in {**fields, "updated": _today()}.items():
                text = with_field(text, plan.path, key, value)
            for title, content in (sections or {}).items():
                text = _with_section(text, title, content)
            return _ticked(text, ticks)

        # What was typed into the file must be in the history before a section is replaced.
        commit(scope, f"Keep edits to plan {plan.id}", plan.path)
        rewrite(plan.path, edit)
        record(scope, f"Update plan {plan.id}", plan.path)
        return find_plan(scope, name)


def review_plan(scope: Scope, name: str, reviewer: str, verdict: str) -> Plan:
    return update_plan(scope, name, {"review": f"{_one_line(reviewer)} {verdict}"})


def close_plan(scope: Scope, name: str, status: str, *, merged: bool = False) -> Plan:
    """`done` needs an approval, or a merged pull request, and an account of every acceptance item."""
    with editing(scope, create=False) as workspace:
        plan = find_plan(scope, name)
        target = workspace / DONE / plan.path.name
        if target.exists():
            raise TezgahError(f"plan {plan.id} is already closed: {target}")
        if status == "done" and not merged:
            _require_finished(plan)
        task = recorded_task(scope)
        update_plan(scope, name, {"status": status, "phase": None, "worktree": None})
        target.parent.mkdir(exist_ok=True)
        plan.path.rename(target)
        if task and task.id == plan.id:
            pin_file(scope).unlink(missing_ok=True)
        record(scope, f"Close plan {plan.id} as {status}", plan.path, target)
        return find_plan(scope, name)


def checked_globs(patterns: Sequence[str]) -> list[str]:
    for pattern in patterns:
        if globs.escapes(pattern) or pattern.startswith("/") or not pattern.strip():
            raise TezgahError(f"{pattern!r} is not inside the repository. Give a glob such as 'src/**'.")
    return list(patterns)


def record(scope: Scope, message: str, *paths: Path) -> None:
    """Commits the plans together with the table in plans/README.md."""
    readme = location(scope) / "plans/README.md"
    rows = [("id", "title", "status", "branch", "pr", "next"), ("---",) * 6]
    rows += [
        (it.id, it.title, it.status, it.branch, it.pr, it.next_step) for it in read_shelf(scope, OPEN).plans
    ]
    table = "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)

    def edit(text: str) -> str:
        before, _, rest = (text or "# Plans\n\n").partition(_START)
        after = rest.partition(_END)[2] if _END in rest else f"\n{rest}"
        return f"{before}{_START}\n{table}\n{_END}{after}"

    rewrite(readme, edit)
    commit(scope, message, *paths, readme)


def _require_finished(plan: Plan) -> None:
    problems = [
        f"acceptance item {number} is neither ticked nor marked `UNMET:`: {item.text}"
        for number, item in enumerate(plan.acceptance, 1)
        if not item.met and "UNMET:" not in item.text.upper()
    ]
    if not plan.approved:
        problems.append(f"it has no approval. Record one with `tezgah plan review {plan.id} WHO approve`.")
    if problems:
        raise TezgahError("\n- ".join((f"plan {plan.id} cannot be closed as done:", *problems)))


def _with_section(text: str, title: str, content: str) -> str:
    lines = text.rstrip("\n").split("\n")
    start, end = _span(lines, title.lower())
    lines[start:end] = [*([""] if start == len(lines) else []), f"## {title}", *_prose(content).split("\n")]
    return "\n".join(lines).rstrip("\n") + "\n"


def _ticked(text: str, ticks: Sequence[int]) -> str:
    lines = text.split("\n")
    boxes = [at for at in range(*_span(lines, "acceptance")) if CHECKBOX.match(lines[at])]
    for tick in ticks:
        lines[boxes[tick - 1]] = lines[boxes[tick - 1]].replace("[ ]", "[x]", 1)
    return "\n".join(lines)


def _span(lines: Sequence[str], name: str) -> tuple[int, int]:
    """From a section's heading up to the next one; the end of the file if it has none."""
    starts, fenced = [], False
    for at, line in enumerate(lines):
        fenced ^= line.startswith("```")
        if heading(line) and not fenced:
            starts.append(at)
    start = next((at for at in starts if heading(lines[at]) == name), len(lines))
    return start, next((at for at in starts if at > start), len(lines))


def _prose(text: str) -> str:
    """A heading of its own would start another section."""
    return re.sub(r"(?m)^## ", "### ", f"{redact(text).strip()}\n".lstrip())


def _one_line(text: str) -> str:
    return redact(" ".join(text.split()))


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title.replace("ı", "i")).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]{1,30}", plain.lower())[:_SLUG_WORDS]) or "plan"


def _today() -> str:
    return datetime.date.today().isoformat()
