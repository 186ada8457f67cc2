"""Checks what is written for readers: findings, literature notes, the review and the report."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tezgah_core.workspace.research.claims import NAME as CLAIMS
from tezgah_core.workspace.research.claims import Proofs, claim_ids
from tezgah_core.workspace.research.line import Line, section
from tezgah_core.workspace.research.model import (
    DIMENSIONS,
    HEADINGS,
    Problem,
    error,
    unknown_choices,
    warning,
)

INDEX = "literature/INDEX.jsonl"
REVIEW = "to_human/review.json"
REPORT = "to_human/report.md"
_NOTE_KEYS = ("note", "file", "path")
_LIMITS = re.compile(r"(?im)^[#*\s-]*+(?:[\w ]{0,30} )?(?:limits|limitations?|sınır\w*+|kısıt\w*+)\b")


def findings_problems(line: Line) -> Iterator[Problem]:
    text = line.text("findings.md")
    for heading in HEADINGS:
        if section(text, heading) is None:
            yield error("findings.md", f'the heading "{heading}" is missing')
    ids = claim_ids(line) if line.has(CLAIMS) else set()
    ids |= {experiment.partition("/")[2] for experiment in line.experiments()}
    proofs = Proofs(line)
    for pattern in re.split(r"(?m)^(?:[-*+]|\d++\.) ", section(text, "Patterns") or "")[1:]:
        if ids.isdisjoint(re.findall(r"[\w-]+", pattern)) and not any(
            map(proofs.resolve, proofs.references(pattern))
        ):
            yield warning(
                "findings.md", f"the pattern {pattern.strip()[:60]!r} cites no claim, experiment or note"
            )


def notes_of(line: Line) -> set[str]:
    return {
        path.name for path in line.folder.glob("literature/[!.]*.md") if path.stem not in ("INDEX", "README")
    }


def note_named(row: dict[str, object]) -> str:
    name = str(next(filter(None, map(row.get, (*_NOTE_KEYS, "id"))), "")).removeprefix("literature/")
    return f"{name.removesuffix('.md')}.md"


def literature_problems(line: Line) -> Iterator[Problem]:
    notes = notes_of(line)
    rows, problems = line.rows(INDEX) if line.has(INDEX) else ({}, [])
    yield from problems
    for number, row in rows.items():
        place = f"{INDEX}:{number}"
        if note_named(row) not in notes:
            yield error(place, f"its `note`, {note_named(row)}, is not in literature/")
        yield from unknown_choices(place, **{"class": row.get("class", "")})
        if row.get("class") == "grey" and not row.get("quality"):
            yield warning(place, "a grey source needs a `quality` remark")
    for note in sorted(notes - set(map(note_named, rows.values()))):
        yield error(f"literature/{note}", f"the note has no row in {INDEX}")


def review_problems(line: Line) -> Iterator[Problem]:
    if not line.has(REVIEW):
        return
    review = line.document(REVIEW)
    scores = next(
        (found for key in ("scores", "dimensions") if isinstance(found := review.get(key), dict)), review
    )
    for dimension in DIMENSIONS:
        if type(score := scores.get(dimension)) is not int or not 1 <= score <= 5:
            yield error(REVIEW, f"the score for `{dimension}` must be a whole number from 1 to 5")
    findings, proofs = review.get("findings") or [], Proofs(line)
    for number, finding in enumerate(findings if isinstance(findings, list) else [findings], 1):
        keys = ("severity", "target", "quote", "status")
        if not (
            isinstance(finding, dict)
            and all(isinstance(finding.get(key), str) and finding[key] for key in keys)
        ):
            yield error(REVIEW, f"finding {number} needs `severity`, `target`, `quote` and `status`")
        elif " ".join(finding["quote"].split()) not in " ".join(
            _target_text(proofs, finding["target"]).split()
        ):
            yield error(REVIEW, f"the quote of finding {number} is not in {finding['target']}")


def _target_text(proofs: Proofs, target: str) -> str:
    """A target is a file, or a claim's id."""
    line, path = proofs.line, proofs.resolve(target)
    if path and path.is_file():
        return line.text(str(path))
    claims = line.rows(CLAIMS)[0].values() if line.has(CLAIMS) else ()
    return "\n".join(str(value) for claim in claims if claim.get("id") == target for value in claim.values())


def conclusion_problems(line: Line) -> Iterator[Problem]:
    for name in (REVIEW, REPORT):
        if not line.has(name):
            yield warning(name, "the line is concluded without it")
    if line.has(REPORT) and not _LIMITS.search(line.text(REPORT)):
        yield warning(REPORT, 'it states no limits; add a section "Limits"')
