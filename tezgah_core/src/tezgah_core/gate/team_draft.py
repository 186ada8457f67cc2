"""Drafts a `tezgah.toml`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from tezgah_core.evidence.checks.tables import load_tables
from tezgah_core.evidence.visit import Visit
from tezgah_core.gate.paths import existing_text
from tezgah_core.gate.tables import table
from tezgah_core.settings.team import user_attribution
from tezgah_core.settings.team_file import FORMAT

_DRAFT = """\
# What every assistant in this repository must respect. `tezgah docs tezgah.toml` explains it.
version = {version}

# Paths that no agent may change, as in .gitignore.
protected = {protected}

# Commands that no agent may run, by how they begin, such as "make deploy".
forbidden = []

# "forbid", "allow" or "require TRAILER"
attribution = {attribution}

# The project's own checks. A kind is test, lint, types, build or run.
checks = {checks}
"""


def draft_team_file(visit: Visit) -> str:
    policy = user_attribution(visit.scope)
    protected = (name for name in table("team_draft")["protected"] if any(visit.root.glob(name)))
    checks = (
        f"{{ command = {json.dumps(command)}, kind = {json.dumps(kind)} }}"
        for kind, command in _checks(visit)
    )
    return _DRAFT.format(
        version=FORMAT,
        protected=_listed(json.dumps(f"/{name}") for name in protected),
        attribution=json.dumps(f"{policy.stance} {policy.trailer}".strip(), ensure_ascii=False),
        checks=_listed(checks),
    )


def _listed(items: Iterable[str]) -> str:
    lines = "".join(f"  {item},\n" for item in items)
    return f"[\n{lines}]" if lines else "[]"


def _checks(visit: Visit) -> Iterator[tuple[str, str]]:
    """One command for each kind. Only tezgah's own words go in, never the repository's."""
    found: dict[str, str] = {}
    for sign in table("team_draft")["sign"]:
        lines = existing_text(visit.root / sign["file"]).splitlines()
        if any(fnmatchcase(line, sign["line"]) for line in lines):
            found.setdefault(sign["kind"], sign["command"])
    for runners in load_tables(visit.extensions).tables:
        for marker, command in runners.projects.items():
            if command and marker != "package.json" and any(visit.root.glob(marker)):
                found.setdefault("test", command)
    return iter(sorted(found.items(), key=lambda check: check[0] != "test"))
