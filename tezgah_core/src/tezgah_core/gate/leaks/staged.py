"""Finds a credential file that `git add` would newly stage."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tezgah_core.evidence.redaction import redact
from tezgah_core.evidence.secrets import find_secrets
from tezgah_core.gate.case import GateCase
from tezgah_core.gate.globs import last_match
from tezgah_core.gate.paths import existing_text, is_scratch, named_like, operand_paths
from tezgah_core.gate.repository import Repository
from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Run
from tezgah_core.shell.options import Options

_FILES_READ = 300
_BYTES_READ = 256 * 2**10


def staged_credentials(case: GateCase) -> Iterator[Path]:
    for run, options in case.git_runs:
        if options.subcommand not in ("add", "stage") or options.has("--dry-run", "--update") or run.remote:
            continue
        repository = Repository.around(run.cwd, case.env)
        if repository and not is_scratch(repository.root, case.scope):
            yield from _newly_staged(case, repository, run, options)


def is_named_for_credentials(path: Path) -> bool:
    names = table("leaks/files")
    return named_like(path, names["credentials"]) and not named_like(path, names["templates"])


def _newly_staged(case: GateCase, repository: Repository, run: Run, options: Options) -> Iterator[Path]:
    named = operand_paths(run, (word for word in options.operands if not word.startswith(":")))
    for path in filter(is_named_for_credentials, named):
        if not path.is_dir() and not _is_public(path) and not repository.files(under=[path]):
            yield path
    if not (options.operands or options.has("--all")):
        return
    swept = repository.untracked(named)
    if options.has("--force"):
        swept += repository.ignored(named)
    # `echo .env >> .gitignore && git add -A` is the very thing to do.
    spared = [
        word.lstrip(":!^").removeprefix("(exclude)")
        for word in options.operands
        if word[:2] in (":!", ":^", ":(")
    ]
    spared += (
        line
        for write in case.writes
        if write.path.name == ".gitignore"
        for line in (write.text or "").split()
    )
    removed = {change.path for change in case.changes if change.removes}
    for index, path in enumerate(swept):
        suspect = _holds_credentials(path) or (
            index < _FILES_READ and find_secrets(existing_text(path, _BYTES_READ))
        )
        if (
            suspect
            and path not in removed
            and last_match(spared, path.relative_to(repository.root).as_posix()) is None
        ):
            yield path


def _is_public(path: Path) -> bool:
    """A certificate shares its suffix with a key."""
    text = existing_text(path, _BYTES_READ)
    return "-----BEGIN " in text and "PRIVATE KEY" not in text


def _holds_credentials(path: Path) -> bool:
    if not is_named_for_credentials(path) or not path.is_file():
        return False
    text = existing_text(path, _BYTES_READ)
    return named_like(path, table("leaks/files")["always"]) or redact(text) != text
