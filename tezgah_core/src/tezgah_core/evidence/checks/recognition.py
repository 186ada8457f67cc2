"""Decides whether a program in a shell call is a check, and of what kind and scope."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from tezgah_core.evidence.checks.arguments import after_command, narrowing, split_arguments
from tezgah_core.evidence.checks.model import Check, Kind
from tezgah_core.evidence.checks.tables import Runner, Tables, load_tables
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.effects import UNKNOWN, Run
from tezgah_core.sdk.events import Session, ToolCall
from tezgah_core.settings.team import TeamCheck, load_team
from tezgah_core.shell.reader import read_call
from tezgah_core.shell.tables import family

_SCRIPT = Runner((), options="-W= -X= -r= --require= --import= --loader= --settings= --parallel=")
_INLINE_FLAGS = ("-c", "-e", "--eval", "-p", "-")
_IMPORT = re.compile(
    r"""(?:\b(?:from|import)[ \t]+|require(?:_relative)?[ \t(]+|import\()["']?([\w./-]{1,200})"""
)
_WORDS_KEPT = 40
_SEARCH_PATH = re.compile(r"[A-Z_]+PATH|DJANGO_SETTINGS_MODULE")
_PACKAGE_RUNNER = re.compile(r"[\w.]+ (?:-m|run|exec|x)|p?npx|bunx|uvx")


def recognise(visit: Visit, run: Run) -> Check | None:
    """A `RUN` may yet prove to be a test, by its output, or an edit, by what it changed."""
    tables = load_tables(visit.extensions)
    for problem in tables.problems:
        visit.tell(problem)
    check = recognise_by_tables(tables, run, visit.root)
    if check and (launch := _launch(run)):
        check = evolve(check, launch=launch)
    for declared in load_team(visit.scope).checks:
        if (extra := _beyond(visit, declared, run)) is not None:
            known = check or Check(Kind.RUN, spelled(run), folder=_folder(run, visit.root))
            narrowed = tuple(word for word in extra if not word.startswith("-"))
            filters = known.filters if extra else ()
            return evolve(
                known, kind=Kind(declared.kind), targets=narrowed, filters=filters, paths=declared.paths
            )
    return check


def recognise_by_tables(tables: Tables, run: Run, root: Path) -> Check | None:
    program = re.sub(r"(?<=[a-z])[\d.]+$|\.(exe|cmd|bat)$", "", run.program)
    if program in tables.interpreters and (check := _interpreted(tables, run, root)):
        return check
    if tables.runners_of(program):
        return _known(tables, run, program, run.arguments, root)
    if "/" in run.path and _is_own(run, run.path, root):
        return _script(tables, run, run.path, run.arguments, root)
    if any(wrapper.startswith(("python", "pypy")) for wrapper in run.wrappers) and _is_module(
        run.program, run
    ):
        return _script(tables, run, run.program, run.arguments, root)
    return None


def spelled(run: Run) -> str:
    words = (run.path or run.program, *run.arguments[:_WORDS_KEPT])
    return shlex.join(word.partition("\n")[0][:200] for word in words).replace(UNKNOWN, "…")


def _launch(run: Run) -> str:
    """The search paths and package runners, without which the program may not be found."""
    paths = (
        f"{name}={shlex.quote(value)}" for name, value in run.env.items() if _SEARCH_PATH.fullmatch(name)
    )
    wrappers = (f"{name} -m" if family(name) == "python" else name for name in run.wrappers)
    runners = filter(_PACKAGE_RUNNER.fullmatch, wrappers)
    launch = "".join(f"{word} " for word in (*paths, *runners))
    return "" if run.remote or UNKNOWN in launch else launch


def _beyond(visit: Visit, declared: TeamCheck, run: Run) -> tuple[str, ...] | None:
    """The arguments that the run adds to a command of `tezgah.toml`, or None if it is another command."""
    call = ToolCall(Session("", visit.root), "", "", (RunShell(declared.command),))
    runs = [wanted for wanted in read_call(call, visit.env).runs if wanted.program != "cd"]
    if not runs:
        return None
    wanted = runs[-1] if runs[-1].status == runs[0].status else runs[0]
    size = len(wanted.arguments)
    same = wanted.program == run.program and wanted.arguments == run.arguments[:size]
    return run.arguments[size:] if same and not {"--help", "--version"}.intersection(run.arguments) else None


def _known(tables: Tables, run: Run, program: str, words: Sequence[str], root: Path) -> Check | None:
    for runner, command in tables.runners_of(program):
        given = split_arguments(runner, words)
        operands = after_command(runner, command, given)
        if operands is None:
            continue
        if runner.ignore:
            return None
        names = () if runner.kind else operands if runner.tasks else operands[:1]
        kinds = (
            [runner.kind] if runner.kind else [kind for name in names for kind in tables.kinds_named(name)]
        )
        if not kinds:
            continue
        sure = [operand for operand in operands[len(names) :] if operand not in given.doubtful]
        targets = narrowing(runner, sure, str(run.cwd))
        filters = given.among(runner.filters) + _suites(names if Kind.TEST in kinds else ())
        first = min(kinds, key=list(Kind).index)
        also = tuple(kind for kind in dict.fromkeys((*kinds, *runner.also)) if kind is not first)
        start = " ".join((run.path or run.program, *given.operands[: len(command)], *names))
        narrow = runner.narrow.replace("{program}", start)
        return Check(
            first, spelled(run), runner.ecosystem, also, targets, filters, _folder(run, root), (), narrow
        )
    return None


def _suites(names: Sequence[str]) -> tuple[str, ...]:
    """`test:unit` and `test-e2e` each run a part of the tests."""
    parts = {"unit", "e2e", "integration", "smoke", "fast", "quick", "changed"}
    return tuple(name for name in names if parts.intersection(re.split(r"[^a-z0-9]+", name)))


def _interpreted(tables: Tables, run: Run, root: Path) -> Check | None:
    if known := _known(tables, run, run.program, run.arguments, root):
        return known
    given = split_arguments(_SCRIPT, run.arguments)
    before_script = (
        run.arguments[: run.arguments.index(given.operands[0])] if given.operands else run.arguments
    )
    if not given.operands or set(before_script).intersection(_INLINE_FLAGS):
        modules = _IMPORT.findall(" ".join((*run.arguments, run.stdin or ""))[:20_000])
        own = any(_is_module(module, run) for module in modules[:20])
        return Check(Kind.RUN, spelled(run), folder=_folder(run, root)) if own else None
    script, rest = given.operands[0], run.arguments[len(before_script) + 1 :]
    name = os.path.basename(script)
    if tables.runners_of(name) and (known := _known(tables, run, name, rest, root)):
        return known
    return _script(tables, run, script, rest, root)


def _script(tables: Tables, run: Run, path: str, words: Sequence[str], root: Path) -> Check | None:
    given = split_arguments(_SCRIPT, words)
    if after_command(_SCRIPT, (), given) is None:
        return None
    stem = os.path.basename(path).partition(".")[0]
    kinds = list(dict.fromkeys(tables.kinds_named(stem)))
    targets = narrowing(_SCRIPT, given.operands, str(run.cwd))
    if not kinds and given.operands and (kinds := list(tables.kinds_named(given.operands[0]))):
        targets = targets[1:] if given.operands[0].isalpha() else targets
        kinds = kinds if given.operands[0].isalpha() else []
    is_test_file = re.search(
        r"(^test_.*|[._](test|spec))\.(py|rb|[cm]?[jt]s|php|exs)$", os.path.basename(path)
    )
    if is_test_file or not kinds:
        # Run as a script, a file of tests may only define them. Its output will tell.
        targets = (os.path.normpath(path), *targets) if is_test_file else targets
        return Check(Kind.RUN, spelled(run), targets=targets, folder=_folder(run, root))
    return Check(kinds[0], spelled(run), "", tuple(kinds[1:]), targets, _suites([stem]), _folder(run, root))


def _is_own(run: Run, path: str, root: Path) -> bool:
    file = Path(os.path.normpath(run.cwd / path))
    installed = {"node_modules", ".venv", "venv", "site-packages"}.intersection(file.parts)
    return not installed and (not os.path.isabs(path) or file.is_relative_to(root))


def _is_module(name: str, run: Run) -> bool:
    """Whether an import names something in the project."""
    if name.startswith(("./", "../")):
        return True
    top = re.split(r"[./]", name)[0]
    places = (run.cwd / folder / f"{top}{suffix}" for folder in ("", "src", "lib") for suffix in ("", ".py"))
    return bool(top) and any(map(os.path.exists, places))


def _folder(run: Run, root: Path) -> str:
    """Absolute if it lies outside the worktree."""
    if run.remote or UNKNOWN in str(run.cwd):
        return "."
    real = run.cwd if run.cwd.is_relative_to(root) else Path(os.path.realpath(run.cwd))
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else str(real)
