"""Describes a family of commands in one line, for programs whose option grammar is not known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

from attrs import frozen

from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Run

ANY_WORDS = "..."
_WORD_LIMIT = 64
_REHEARSALS = (
    "--help",
    "-help",
    "--dry-run",
    "--dry-run=client",
    "--dry-run=server",
    "--dry-run=true",
    "--dryrun",
    "help",
)


@frozen
class Pattern:
    """`words` follow the program, and flags may stand between them. `a|b` is a choice, and `*` a wildcard.

    One argument must match `given`, if that is set, and none may match `unless`.
    """

    words: tuple[str, ...]
    what: str = ""
    given: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()

    def fits(self, arguments: Sequence[str]) -> bool:
        if not begins_with(arguments, self.words) or _has(arguments, (*self.unless, *_REHEARSALS)):
            return False
        return not self.given or _has(arguments, self.given)


def _has(arguments: Iterable[str], patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(argument, pattern) for argument in arguments for pattern in patterns)


def begins_with(arguments: Sequence[str], words: Sequence[str]) -> bool:
    """The word after a flag may be its value or not, so both readings are followed."""
    reached = {0}
    may_be_value = False
    for argument in arguments[:_WORD_LIMIT]:
        if len(words) in reached:
            break
        if argument.startswith(("-", "+")):
            may_be_value = "=" not in argument and argument != "--"
            continue
        waiting = {index for index in reached if words[index] == ANY_WORDS}
        candidates = reached | {index + 1 for index in waiting}
        advanced = {
            index + 1
            for index in candidates
            if index < len(words) and _has([argument], words[index].split("|"))
        }
        reached = advanced | (reached if may_be_value else waiting)
        may_be_value = False
    return len(words) in reached


@cache
def _by_program(name: str) -> dict[str, list[Pattern]]:
    index: dict[str, list[Pattern]] = {}
    for what, rows in table(name)["commands"].items():
        for row in rows:
            entry = row if isinstance(row, dict) else {"is": row}
            programs, *words = entry["is"].split()
            pattern = Pattern(
                tuple(words), what, tuple(entry.get("given", ())), tuple(entry.get("unless", ()))
            )
            for program in programs.split("|"):
                index.setdefault(program, []).append(pattern)
    return index


def look_up(name: str, run: Run) -> str | None:
    """The heading under which the table's `[commands]` lists this run."""
    program, arguments = run.program, run.arguments
    # `python manage.py flush` is a run of manage.py.
    if program.rstrip("0123456789.") in ("python", "php", "ruby") and arguments:
        skipped = int(arguments[0] == "-m" and len(arguments) > 1)
        program, arguments = arguments[skipped].rpartition("/")[2], arguments[skipped + 1 :]
    patterns = _by_program(name).get(
        program.partition(".")[0] if program.startswith("mkfs.") else program, ()
    )
    return next((pattern.what for pattern in patterns if pattern.fits(arguments)), None)
