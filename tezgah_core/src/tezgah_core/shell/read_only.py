"""Decides whether a program surely writes nothing. A wrong yes would skip a checkpoint, so doubt means no."""

from __future__ import annotations

import re
from collections.abc import Mapping

from tezgah_core.sdk.effects import UNKNOWN, Glob, Run
from tezgah_core.shell.editors import sed_parts
from tezgah_core.shell.options import Options, parse
from tezgah_core.shell.sed import read_sed
from tezgah_core.shell.tables import family, table, word_set
from tezgah_core.shell.targets import Selection

_TABLE = "read_only"
_AWK_ACTS = re.compile(r"system|@|(?<!\|)\|(?!\|)")
_SED_FLAGS = frozenset(("--quiet", "--expression", "--regexp-extended", "--null-data", "--separate", "-u"))


def is_system_program(path: str) -> bool:
    """`./cat` may be anything."""
    folder, slash, _ = path.rpartition("/")
    return not slash or folder in word_set(_TABLE, "folders")


def is_tame(env: Mapping[str, str]) -> bool:
    return all(
        name in word_set(_TABLE, "variables") or (name in word_set(_TABLE, "pagers") and value in ("", "cat"))
        for name, value in env.items()
    )


def is_read_only(run: Run) -> bool:
    kin = family(run.program)
    if kin in word_set(_TABLE, "always"):
        return True
    if run.arguments == ("--version",):
        return kin in word_set(_TABLE, "versioned")
    if any(map(_may_be_option, run.arguments)):
        return False
    if kin == "find":
        return set(table(_TABLE)["unless"][kin].split()).isdisjoint(run.arguments)
    options = parse(run)
    if kin == "sed":
        script = sed_parts(options)[0]
        plain = all(name in _SED_FLAGS for name, _ in options.flags)
        return plain and UNKNOWN not in script and read_sed(script).prints_only
    if kin == "awk":
        return _awk_only_prints(options)
    if kin == "git" and _sets_config(run, options):
        return False
    return _table_allows(" ".join((kin, *options.path)), options)


def _may_be_option(word: str) -> bool:
    """An unknown word may hold any options, and a wildcard may match a file named like one."""
    if isinstance(word, Glob):
        return word[0] in "*?[-"
    return UNKNOWN in word and not isinstance(word, Selection)


def _awk_only_prints(options: Options) -> bool:
    program = "".join(options.operands[:1])
    if any(name not in ("--field-separator", "--assign") for name, _ in options.flags):
        return False
    # Before the first `print`, a `>` can only compare.
    return (
        not _AWK_ACTS.search(program) and ">" not in program.partition("print")[2] and UNKNOWN not in program
    )


def _sets_config(run: Run, options: Options) -> bool:
    """A setting can name a program for git to start."""
    before = run.arguments[: run.arguments.index(options.path[0])] if options.path else ()
    return any(word.startswith(("-c", "--config", "--exec")) for word in before)


def _table_allows(key: str, options: Options) -> bool:
    rows = table(_TABLE)
    if key in rows["unless"]:
        barred = rows["unless"][key].split()
        return not any(
            name == option or (name.startswith("--") and len(name) > 3 and option.startswith(name))
            for name, _ in options.flags
            for option in barred
        )
    if (row := rows["only"].get(key)) is None:
        return False
    lists = row.get("lists", "").split()
    allowed = {*row["options"].split(), *lists}
    countable = not any(isinstance(word, Glob | Selection) for word in options.operands)
    few = countable and len(options.operands) <= row["operands"] and "edit" not in options.operands
    return all(name in allowed for name, _ in options.flags) and (few or options.has(*lists))
