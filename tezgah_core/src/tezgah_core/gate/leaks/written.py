"""Finds a credential that a call writes where git would pick it up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from tezgah_core.evidence.secrets import Secret, find_secrets
from tezgah_core.gate.case import GateCase
from tezgah_core.gate.globs import last_match
from tezgah_core.gate.leaks.staged import is_named_for_credentials
from tezgah_core.gate.messages import content_of
from tezgah_core.gate.paths import existing_text, is_scratch, real, targets, within
from tezgah_core.gate.repository import Repository
from tezgah_core.sdk.effects import UNKNOWN, Write
from tezgah_core.shell.tables import family

_FILTERS = ("jq", "yq", "awk", "sed", "dasel", "perl", "python", "node", "ruby")
# A script that makes a request has its token for that, and writes the answer.
_REQUESTS = re.compile(r"(?i)requests\.|httpx|urllib|fetch\(|axios|net::http|client\(|openai\(|github\(")
_LONGEST_PATH = 250
# What `s/old/new/` or `sub("old"; "new")` looks for is taken out, not put in.
_SEARCHED = re.compile(r"""\bs([/|#,])[^/|#,]*+\1|sub\(\s*+["/][^"/]*+""")


def written_secrets(case: GateCase) -> Iterator[tuple[Path, Secret]]:
    filtered = _filtered(case) if case.writes else []
    made = {write.path for write in case.writes}
    for write in case.writes:
        unread = write.source in made if write.source else UNKNOWN in (write.text or UNKNOWN)
        secrets = find_secrets(_incoming(case, write)) + (filtered if unread else [])
        for path in targets(write) if secrets else ():
            before = f"{existing_text(path)}\n{write.replaces or ''}"
            new = next((secret for secret in secrets if secret.value not in before), None)
            if new and not path.is_symlink() and _is_trackable(case, path):
                yield path, new


def _incoming(case: GateCase, write: Write) -> str:
    if write.source is None:
        return write.text or ""
    text = content_of(case, write.source)
    # Moving a file of the project brings in nothing new.
    return text if find_secrets(text) and not _is_trackable(case, real(write.source)) else ""


def _filtered(case: GateCase) -> list[Secret]:
    """The credentials that a filter's own program would put into its output, as in `jq '.key = "…"'`."""
    added: list[Secret] = []
    for run in case.runs:
        code = " ".join((*run.arguments, run.stdin or "")) if family(run.program) in _FILTERS else ""
        if (secrets := find_secrets(_SEARCHED.sub(" ", code))) and not _REQUESTS.search(code):
            read = "".join(
                existing_text(run.cwd / word) for word in run.arguments if len(word) < _LONGEST_PATH
            )
            added += (secret for secret in secrets if secret.value not in read)
    return added


def _is_trackable(case: GateCase, path: Path) -> bool:
    if is_scratch(path, case.scope) or ".git" in path.parts or path.name == UNKNOWN:
        return False
    repository = Repository.around(path.parent, case.env)
    if repository is None:
        # A project that is not in git yet.
        return within(path, case.root) and not is_named_for_credentials(path)
    return not (repository.ignores(path) or _ignored_by_this_call(case, path))


def _ignored_by_this_call(case: GateCase, path: Path) -> bool:
    for write in case.writes:
        folder = real(write.path.parent)
        applies = write.path.name == ".gitignore" and path.is_relative_to(folder)
        lines = (write.text or "").splitlines()
        if applies and last_match(lines, path.relative_to(folder).as_posix()) is not None:
            return True
    return False
