"""Checks that a claim can be traced to a proof of its own kind."""

from __future__ import annotations

import bisect
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from tezgah_core.settings.files import read_text
from tezgah_core.workspace.research.line import FILE_LIMIT, Line, UnreadableError, shaped
from tezgah_core.workspace.research.model import Claim, Problem, error, unknown_choices, warning

NAME = "claims.jsonl"
_NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})++|\d{1,30}+)(?:\.\d{1,30}+)?(?:[eE][-+]?\d{1,2})?")
_POSITION = re.compile(r"(?:#.*|::.*|:\d[\d,:-]*+)$")
_LOOKS_LIKE_A_PATH = re.compile(r"\w\.[A-Za-z]{2,6}$|^(?:experiments|literature|to_human)/")
_PLACES = {
    "evidence": "a file under experiments/",
    "literature": "a note under literature/",
    "code": "a file of the repository",
    "derivation": "a file of this line",
    None: "a file of this line or of the repository",
}


class Proofs:
    """Resolves references, and keeps what it read of their files."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self._numbers: dict[Path, list[float]] = {}

    def resolve(self, reference: str, kind: str | None = None) -> Path | None:
        name, folder, root = _POSITION.sub("", reference), self.line.folder.resolve(), self.line.scope.root
        # A reference from the repository's top still holds once the line has moved to done/.
        name = re.sub(rf"^\.tezgah/research/\w+/{re.escape(self.line.slug)}/", "", name)
        within = {"evidence": folder / "experiments", "literature": folder / "literature"}.get(
            kind or "", folder
        )
        places = {"code": [(root, root)], None: [(folder, folder), (root, root)]}.get(
            kind, [(folder, within)]
        )
        for base, bound in places if name and "\0" not in name else ():
            path = Path(os.path.realpath(base / name))
            if path != bound and path.is_relative_to(bound) and os.path.exists(path):
                return path
        return None

    def references(self, proof: list[str] | str) -> list[str]:
        """A proof is a list of paths, one path, or a sentence that holds some."""
        if isinstance(proof, list) or self.resolve(proof):
            return proof if isinstance(proof, list) else [proof]
        words = (word.strip("`'\"()[],;.") for word in proof.split())
        return [word for word in words if _LOOKS_LIKE_A_PATH.search(_POSITION.sub("", word))]

    def rows(self, paths: list[Path]) -> list[dict[str, Any]]:
        """The results of each experiment that the paths lie in."""
        folder = self.line.folder.resolve()
        inside = (
            path.relative_to(folder).parts for path in paths if path.is_relative_to(folder / "experiments")
        )
        names = {f"experiments/{parts[1]}/results.jsonl" for parts in inside if parts[1:]}
        return [row for name in names if self.line.has(name) for row in self.line.rows(name)[0].values()]

    def hold(self, paths: list[Path], spelled: str) -> bool:
        """Whether a number in them rounds to this one, also as a percentage."""
        value, slack = float(spelled.replace(",", "")), 0.5 * 10 ** -len(spelled.partition(".")[2])
        for numbers in map(self._numbers_in, paths):
            for scale in (1, 100):
                at = bisect.bisect_left(numbers, (value - slack) / scale)
                if at < len(numbers) and numbers[at] <= (value + slack) / scale:
                    return True
        return False

    def _numbers_in(self, path: Path) -> list[float]:
        if path not in self._numbers:
            files = path.iterdir() if path.is_dir() else [path]
            texts = (
                read_text(file) for file in files if file.is_file() and file.stat().st_size <= FILE_LIMIT
            )
            found = {number for text in texts for number in _NUMBER.findall(text)}
            self._numbers[path] = sorted(float(number.replace(",", "")) for number in found)
        return self._numbers[path]


def claim_ids(line: Line) -> set[str]:
    return {str(row.get("id")) for row in line.rows(NAME)[0].values()}


def claims_problems(line: Line) -> Iterator[Problem]:
    rows, problems = line.rows(NAME)
    yield from problems
    proofs, earlier = Proofs(line), set[str]()
    for number, row in rows.items():
        try:
            claim = shaped(row, Claim, f"{NAME}:{number}")
        except UnreadableError as fault:
            yield fault.problem
            continue
        yield from claim_problems(claim, f"{NAME}:{number}", proofs, earlier)
        earlier.add(claim.id)


def claim_problems(claim: Claim, place: str, proofs: Proofs, earlier: Collection[str]) -> Iterator[Problem]:
    for key in ("id", "statement", "falsification"):
        if not getattr(claim, key).strip():
            yield error(place, f"the claim has no `{key}`")
    if claim.id and claim.id in earlier:
        yield error(place, f"the id {claim.id} is taken; give a revision its own id, and `supersedes`")
    for replaced in filter(
        None, [claim.supersedes] if isinstance(claim.supersedes, str) else claim.supersedes
    ):
        if replaced not in earlier:
            yield error(place, f"it supersedes {replaced}, which is no earlier claim")
    choices = {key: getattr(claim, key) for key in ("kind", "status", "provenance", "scope")}
    yield from unknown_choices(place, **choices)
    if claim.kind is None:
        yield warning(place, "the claim has no `kind`")
    if claim.kind in _PLACES:
        yield from _proof_problems(claim, place, proofs)


def _proof_problems(claim: Claim, place: str, proofs: Proofs) -> Iterator[Problem]:
    references = proofs.references(claim.proof)
    found = [proofs.resolve(reference) for reference in references]
    if missing := [reference for reference, path in zip(references, found, strict=True) if not path]:
        yield error(place, f"its proof names {', '.join(missing)}, which does not exist here")
        return
    if not any(proofs.resolve(reference, claim.kind) for reference in references):
        yield error(place, f"its `proof` must name {_PLACES[claim.kind]}")
        return
    paths = list(filter(None, found))
    if absent := [number for number in _NUMBER.findall(claim.statement) if not proofs.hold(paths, number)]:
        yield warning(place, f"its proof does not show the number {', '.join(absent)}")
    fixtures = [row.get("scope") == "fixture" for row in proofs.rows(paths)]
    if claim.kind == "evidence" and not fixtures:
        yield warning(place, "it is an evidence claim, and its experiment has no result rows")
    if claim.scope == "real" and fixtures and all(fixtures):
        yield error(place, "its scope is real, but all of its rows come from fixtures")
    elif claim.scope == "real" and any(fixtures):
        yield warning(place, "its scope is real, but some of its rows come from fixtures")
