"""Reads a runner's arguments by its table: whether it checks anything, and what narrows it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import pairwise

from attrs import frozen

from tezgah_core.evidence.checks.tables import Runner

_ALWAYS_INERT = "--help -h --version --dry-run"
_ALWAYS_EVERYTHING = ". test tests spec specs src __tests__ testing"


@frozen
class Arguments:
    """A flag that was given a value is spelled `name=value`.

    `doubtful` are the operands that may be the value of a flag which the table does not know.
    """

    flags: tuple[str, ...]
    operands: tuple[str, ...]
    doubtful: frozenset[str] = frozenset()

    def among(self, known: str) -> tuple[str, ...]:
        names = _names(known)
        return tuple(flag for flag in self.flags if flag in names or flag.partition("=")[0] in names)


@cache
def _names(flags: str) -> frozenset[str]:
    return frozenset(flag.removesuffix("=") for flag in flags.split())


@cache
def _valued(flags: str) -> frozenset[str]:
    return frozenset(flag.partition("=")[0] for flag in flags.split() if "=" in flag)


def split_arguments(runner: Runner, words: Sequence[str]) -> Arguments:
    valued = _valued(f"{runner.options} {runner.filters} {runner.inert}")
    flags, operands = [], []
    remaining = iter(words)
    for word in remaining:
        if word in valued:
            flags.append(f"{word}={next(remaining, '')}")
        elif word[:2] in valued and "=" not in word and word[2:].isalnum() and len(word) < 4:
            flags.append(f"{word[:2]}={word[2:]}")
        elif word.startswith(("-", "+")):
            flags.append(word)
        elif not (
            word.isdecimal()
            or word in ("true", "false")
            or (word.partition("=")[0].isupper() and "=" in word)
        ):
            operands.append(word)
    unknown = {flag for flag in flags if flag.startswith("--") and flag != "--" and "=" not in flag}
    doubtful = (word for flag, word in pairwise(words) if flag in unknown and word.isalnum())
    return Arguments(tuple(flags), tuple(operands), frozenset(doubtful))


def after_command(runner: Runner, words: Sequence[str], given: Arguments) -> tuple[str, ...] | None:
    """The operands that follow the runner's own words. None if this is another command, or checks nothing."""
    if given.among(f"{_ALWAYS_INERT} {runner.inert}") or (
        runner.requires and not given.among(runner.requires)
    ):
        return None
    if runner.bare and given.operands:
        return None
    if runner.tasks and words:
        return () if any(fnmatchcase(task, words[0]) for task in given.operands) else None
    leading = given.operands[: len(words)]
    matches = len(leading) == len(words) and all(map(fnmatchcase, leading, words))
    return given.operands[len(words) :] if matches else None


def narrowing(runner: Runner, operands: Sequence[str], folder: str) -> tuple[str, ...]:
    """The operands as targets, or none if one of them means everything."""
    everything = _names(f"{_ALWAYS_EVERYTHING} {runner.everything}")
    targets = tuple(posixpath.normpath(operand.removeprefix(f"{folder}/")) for operand in operands)
    return () if everything.intersection(target.rpartition("../")[2] for target in targets) else targets
