"""`find` and `xargs`: the paths that they select, and the commands that they give them to."""

from __future__ import annotations

from itertools import pairwise, takewhile

from tezgah_core.sdk.effects import UNKNOWN, Glob, Remove, Run
from tezgah_core.shell.options import parse
from tezgah_core.shell.state import Shell
from tezgah_core.shell.tables import family
from tezgah_core.shell.targets import removed, selection

_EXECUTES = ("-exec", "-execdir", "-ok", "-okdir")
_NAME_TESTS = ("-name", "-iname")
_FILTERS = ("grep", "sort", "uniq", "head", "tail")
_ROUNDS = 32


def find_removals(run: Run) -> list[Remove]:
    tests, _ = _expression(run)
    return [removed(run.cwd, word, recursive=True) for word in _selected(run)] if "-delete" in tests else []


def find_commands(run: Run) -> list[list[str]]:
    commands = [command for command in _expression(run)[1] if command]
    selected = _selected(run)[:_ROUNDS] if commands else []
    return [_filled(command, "{}", word) for command in commands for word in selected]


def xargs_commands(run: Run, shell: Shell) -> list[list[str]]:
    options = parse(run)
    command = list(options.operands or ("echo",))
    mark = options.value("-I", "-J", "--replace")
    if options.has("--arg-file", "--delimiter"):
        items = [UNKNOWN]
    elif run.stdin is None:
        items = piped_paths(run.fed_by)
    else:
        shell.found.budget.spend_tokens(len(run.stdin) // 100)
        by_line = mark is not None
        items = run.stdin.split("\0") if options.has("--null") else run.stdin.split("\n" if by_line else None)
        items = [item.strip("'\"") for item in items if item]
    if mark is None:
        return [command + items]
    items = items if len(items) <= _ROUNDS else [UNKNOWN]
    shell.found.budget.spend_text(sum(map(len, items)) * sum(word.count(mark or "{}") for word in command))
    return [_filled(command, mark or "{}", item) for item in items]


def selecting_find(run: Run) -> Run | None:
    """The `find` that chooses what this run acts on, with nothing between them that narrows it."""
    return next((seen for seen in (run, run.fed_by) if seen and family(seen.program) == "find"), None)


def piped_paths(source: Run | None) -> list[str]:
    while source and family(source.program) in _FILTERS and source.fed_by:
        source = source.fed_by
    if source and family(source.program) == "find":
        return _selected(source)
    if source and source.program == "ls" and source.arguments:
        operands = parse(source).operands
        if operands and all(isinstance(word, Glob) for word in operands):
            return list(operands)
    return [UNKNOWN]


def _filled(command: list[str], mark: str, item: str) -> list[str]:
    return [item if word == mark else word.replace(mark, item) if mark in word else word for word in command]


def _expression(run: Run) -> tuple[list[str], list[list[str]]]:
    """find's own words, and the commands among them."""
    tests: list[str] = []
    commands: list[list[str]] = []
    words = iter(run.arguments)
    for word in words:
        tests.append(word)
        if word in _EXECUTES:
            commands.append(list(takewhile(lambda part: part not in (";", "+"), words)))
    return tests, commands


def _selected(run: Run) -> list[str]:
    tests, _ = _expression(run)
    start = len(list(takewhile(lambda word: word in ("-H", "-L", "-P", "-E", "-x"), tests)))
    folders = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), tests[start:]))
    names = _names(tests[start + len(folders) :])
    return [selection(folder, names) for folder in folders or ["."]]


def _names(tests: list[str]) -> tuple[str, ...]:
    """Empty unless each alternative that acts has a `-name`."""
    alternatives: list[list[str]] = [[]]
    for word in tests:
        if word in ("-o", "-or"):
            alternatives.append([])
        else:
            alternatives[-1].append(word)
    names: list[str] = []
    for words in alternatives:
        if "-prune" in words and words is not alternatives[-1]:
            continue
        found = [
            name
            for before, (test, name) in zip(["", *words], pairwise(words), strict=False)
            if test in _NAME_TESTS and before not in ("!", "-not")
        ]
        if not found or any(pair in (("!", "("), ("-not", "(")) for pair in pairwise(words)):
            return ()
        names += found
    return tuple(names)
