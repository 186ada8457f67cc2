"""Finds the command that would settle a claim."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tezgah_core.evidence.checks.model import Check, Kind
from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.evidence.visit import Visit
from tezgah_core.settings.team import load_team
from tezgah_core.stop.claims import Reach, Topic
from tezgah_core.stop.facts import Facts
from tezgah_core.stop.support import KIND_OF, Ruling, Standing

_FILES_CONSIDERED = 10
_TEST_NAMES = ("test_{}", "{}_test", "{}.test", "{}.spec", "{}_spec", "{}Test", "{}Tests")
_TEST_FOLDERS = ("tests", "test", "spec", "__tests__")


def settling_command(visit: Visit, ruling: Ruling, facts: Facts) -> str | None:
    claim, run = ruling.claim, ruling.run
    if claim.topic in (Topic.COMMITTED, Topic.PUSHED):
        return "git status --short --branch"
    if ruling.standing in (Standing.RUNNING, Standing.MISCOUNTED):
        return None
    if run and ruling.standing is Standing.FAILING:
        return _spelled(run.check)
    kind = KIND_OF.get(claim.topic, Kind.TEST)
    used = [seen.run.check for seen in reversed(facts.checks) if seen.run.check.kind is kind]
    declared = [check.command for check in load_team(visit.scope).checks if check.kind == kind]
    whole = next((_spelled(check) for check in used if check.whole), None) or next(iter(declared), None)
    if kind is not Kind.TEST:
        return whole or next(map(_spelled, used), None)
    whole = whole or project_command(visit, facts.changed) or None
    if claim.reach is Reach.ALL or claim.count is not None:
        return whole
    return _narrowed(visit, used, whole, facts.changed) or whole or next(map(_spelled, used), None)


def project_command(visit: Visit, changed: Sequence[str]) -> str | None:
    """How the project nearest to the changed files is tested. Empty if it has tests but no known command."""
    if declared := load_team(visit.scope).checks:
        return next((check.command for check in declared if check.kind == Kind.TEST), "")
    tables = load_tables(visit.extensions).tables
    parents = (parent for name in changed[:_FILES_CONSIDERED] for parent in PurePosixPath(name).parents)
    suffixes = {PurePosixPath(name).suffix for name in changed}
    # In a repository of several languages, the changed files' own comes first, and task runners last.
    ranked = sorted(
        tables, key=lambda table: (suffixes.isdisjoint(table.suffixes.split()), not table.ecosystem)
    )
    markers = [marker for table in ranked for marker in table.projects.items()]
    found = None
    for folder in dict.fromkeys((*parents, PurePosixPath())):
        for marker, command in markers:
            if _holds(visit.root / folder, marker):
                if command:
                    return _within(str(folder), command)
                found = ""
    return found


def _holds(folder: Path, marker: str) -> bool:
    return any(folder.glob(marker)) if "*" in marker else (folder / marker).exists()


def _spelled(check: Check) -> str:
    return _within(check.folder, check.launch + check.command)


def _within(folder: str, command: str) -> str:
    return command if folder == "." else f"cd {shlex.quote(folder)} && {command}"


def _narrowed(visit: Visit, used: Sequence[Check], whole: str | None, changed: Sequence[str]) -> str | None:
    """Only when one test file, found by its name, covers all that changed."""
    template = next(
        (check.launch + check.narrow for check in used if check.narrow and check.folder == "."), None
    )
    if not template and whole:
        program = whole.split()[0]
        runners = (runner for runner, _ in load_tables(visit.extensions).runners_of(program))
        template = next(
            (runner.narrow.replace("{program}", whole) for runner in runners if runner.narrow), None
        )
    files = {next(_tests_of(visit.root, PurePosixPath(name)), None) for name in changed[:_FILES_CONSIDERED]}
    file = files.pop() if len(files) == 1 and len(changed) <= _FILES_CONSIDERED else None
    if not (template and file):
        return None
    for blank, value in (("{file}", file), ("{folder}", file.parent), ("{stem}", file.stem)):
        template = template.replace(blank, shlex.quote(str(value)))
    return template


def _tests_of(root: Path, source: PurePosixPath) -> Iterator[PurePosixPath]:
    ends = [pattern.partition("{}") for pattern in _TEST_NAMES]
    if any(source.stem.startswith(start) and source.stem.endswith(end) for start, _, end in ends):
        candidates = [source]
    else:
        inner = PurePosixPath(*source.parent.parts[1:])
        mirrored = PurePosixPath(str(source.parent).replace("src/main/", "src/test/"))
        folders = [source.parent, mirrored, source.parent / "__tests__"]
        folders += [PurePosixPath(top, below) for top in _TEST_FOLDERS for below in (inner, "")]
        names = [f"{pattern.format(source.stem)}{source.suffix}" for pattern in _TEST_NAMES]
        candidates = [folder / name for folder in folders for name in names]
    return (candidate for candidate in candidates if (root / candidate).is_file())
