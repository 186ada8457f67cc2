"""Reads `.tezgah/plans/{open,done}/NNN-slug.md`."""

from __future__ import annotations

import os
import re
from enum import StrEnum
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.frontmatter import BrokenFileError, Document, parse, sections
from tezgah_core.workspace.store import distrust, find_workspace

FORMAT = "1"
OPEN = "plans/open"
DONE = "plans/done"
STATUSES = ("open", "blocked", "done", "discarded")
CHECKBOX = re.compile(r"\s*+(?:[-*+]|\d++[.)])\s++\[([ xX])\]\s*+(.*)")

_FIELDS_OF_ITS_OWN = re.compile(r"(?i)(phase|allowed[_-]paths)\s*+:")


class Phase(StrEnum):
    DISCOVERY = "discovery"
    IMPLEMENTATION = "implementation"
    VERIFICATION = "verification"


@frozen
class Criterion:
    text: str
    met: bool

    @property
    def provable(self) -> bool:
        return self.text.count("`") > 1 or "unverifiable" in self.text.lower()


@frozen
class Plan:
    """`worktree` names the linked worktree whose task it is. It is empty for the main checkout."""

    id: str
    path: Path
    title: str
    status: str = "open"
    branch: str = ""
    pr: str = ""
    phase: Phase | None = None
    worktree: str = ""
    allowed_paths: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    review: str = ""
    acceptance: tuple[Criterion, ...] = ()
    state: str = ""
    next: str = ""

    @property
    def next_step(self) -> str:
        return self.next.partition("\n")[0].removeprefix("- ").strip()

    @property
    def approved(self) -> bool:
        return re.search(r"(?i)(?<!not )\bapproved?\W*$|^approve", self.review) is not None

    @property
    def closed(self) -> bool:
        return self.status in ("done", "discarded") or self.path.parent.name == "done"


@frozen
class BrokenPlan:
    """`phased` says that it may be somebody's active task."""

    id: str
    path: Path
    problem: str
    phased: bool


@frozen
class Shelf:
    plans: tuple[Plan, ...] = ()
    broken: tuple[BrokenPlan, ...] = ()


@frozen
class PlanCounts:
    """`open` includes the blocked ones."""

    open: int
    blocked: int


def read_shelf(scope: Scope, *folders: str) -> Shelf:
    """The plans in a trusted workspace, by file name."""
    workspace = find_workspace(scope)
    return shelf_in(workspace, *folders) if workspace else Shelf()


def shelf_in(workspace: Path, *folders: str) -> Shelf:
    found = [_load(path) for folder in folders for path in _files(workspace / folder) or ()]
    return Shelf(
        tuple(plan for plan in found if isinstance(plan, Plan)),
        tuple(plan for plan in found if isinstance(plan, BrokenPlan)),
    )


def open_plans(scope: Scope) -> list[Plan]:
    return [plan for plan in read_shelf(scope, OPEN).plans if not plan.closed]


def plan_counts(scope: Scope) -> PlanCounts:
    plans = open_plans(scope)
    return PlanCounts(len(plans), sum(plan.status == "blocked" for plan in plans))


def find_plan(scope: Scope, name: str) -> Plan:
    if problem := distrust(scope):
        raise TezgahError(problem)
    shelf, wanted = read_shelf(scope, OPEN, DONE), plan_id(name)
    if broken := [plan for plan in shelf.broken if plan.id == wanted]:
        raise TezgahError(broken[0].problem)
    found = [plan for plan in shelf.plans if plan.id == wanted]
    if len(found) > 1:
        raise TezgahError(f"{found[0].path} and {found[1].path} have the same number. Renumber one.")
    if not found:
        raise TezgahError(f"there is no plan {name!r}. `tezgah plan list --all` shows them.")
    return found[0]


def plan_id(name: str) -> str:
    """`7`, `007` and `007-fix-totals.md` name the same plan."""
    digits = re.match(r"[0-9]{1,9}", name)
    return f"{int(digits[0]):03}" if digits else name.removesuffix(".md")


def sets_phase(text: str) -> bool:
    return re.search(r"(?im)^[ \t+]*+phase[ \t]*+:?[ \t]*+[^\s#]", text) is not None


@until_changed
def _files(folder: Path) -> list[Path]:
    names = [name for name in os.listdir(folder) if name.lower().endswith(".md") and name[0] != "."]
    return [
        folder / name for name in sorted(names) if name.lower() != "readme.md" and (folder / name).is_file()
    ]


@until_changed
def _load(path: Path) -> Plan | BrokenPlan:
    text = ""
    try:
        text = read_text(path)
        return _plan(parse(text, path))
    except OSError as error:
        return BrokenPlan(plan_id(path.name), path, f"{path}:1: it cannot be read: {error.strerror}.", True)
    except BrokenFileError as error:
        return BrokenPlan(plan_id(path.name), path, str(error), sets_phase(text.replace("\0", "")))


def _plan(document: Document) -> Plan:
    if not document.fence:
        raise BrokenFileError(document.path, 1, "a plan is UTF-8 text that starts with `---` and its fields.")
    _refuse_swallowed_fields(document)
    phase, parts = document.word("phase", tuple(Phase)), sections(document.body)
    boxes = filter(None, map(CHECKBOX.match, parts.get("acceptance", "").splitlines()))
    return Plan(
        id=plan_id(document.path.name),
        path=document.path,
        title=document.text("title", document.path.stem),
        status=document.word("status", STATUSES, "open"),
        branch=document.text("branch"),
        pr=document.text("pr"),
        phase=Phase(phase) if phase else None,
        worktree=document.text("worktree"),
        allowed_paths=document.items("allowed_paths"),
        after=tuple(map(plan_id, document.items("after"))),
        review=document.text("review"),
        acceptance=tuple(Criterion(box[2], box[1] != " ") for box in boxes),
        state=parts.get("state", ""),
        next=parts.get("next", ""),
    )


def _refuse_swallowed_fields(document: Document) -> None:
    """A slip of the indent or the spelling would otherwise lift the task's scope without a word."""
    document.word("format", (FORMAT,))
    for key, field in document.fields.items():
        if any(map(_FIELDS_OF_ITS_OWN.match, field.parts[1:])):
            raise document.error(key, f"the field after `{key}` is indented. Start it at the margin.")
        if key.startswith("allow") and key != "allowed_paths":
            raise document.error(key, f"`{key}` is no field. Write `allowed_paths`.")
