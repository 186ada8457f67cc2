"""Finds a call that keeps git's hooks from running."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.changes import Change
from tezgah_core.gate.paths import is_known, is_scratch, real, shown, within
from tezgah_core.gate.patterns import look_up
from tezgah_core.gate.repository import Repository
from tezgah_core.gate.tables import table
from tezgah_core.sdk.effects import Run, Write
from tezgah_core.shell.options import Options

_TABLE = "bypasses/hooks"
_HOOKS_PATH = "core.hookspath"
_RUNS_HOOKS = frozenset(("commit", "push", "merge", "rebase", "am", "pull", "cherry-pick", "revert"))
_DOES_NOTHING = r"(?:#.*|:|true|exit(?: 0)?)?;?"


def hook_bypasses(case: GateCase) -> Iterator[str]:
    for run, options in case.git_runs:
        if options.subcommand == "config":
            yield from _by_config(case, run, options)
        elif options.subcommand in _RUNS_HOOKS and not options.has("--help"):
            yield from _for_one_run(case, run, options)
        if any(_is_skipping_alias(*setting.partition("=")[::2]) for setting in options.values("-c")):
            yield "this alias skips git's hooks"
    for run in case.runs:
        if what := look_up(_TABLE, run):
            yield f"this `{run.program}` command {what}"
    for change in case.changes:
        if _disables_hook(case, change) and not is_scratch(change.path, case.scope):
            yield f"this disables {shown(change.path, case.scope)}, which runs git's hooks"


def _for_one_run(case: GateCase, run: Run, options: Options) -> Iterator[str]:
    verifying = [name for name, _ in options.flags if name in ("--verify", "--no-verify")]
    if verifying[-1:] == ["--no-verify"]:
        yield f"`git {options.subcommand}` with --no-verify skips the hooks"
    for name, value in run.env.items():
        if any(fnmatchcase(value.lower(), off) for off in table(_TABLE)["variables"].get(name, ())):
            yield f"{name} turns off git's hooks"
    settings = [setting.partition("=")[::2] for setting in options.values("-c")]
    settings += ((key, run.env.get(name.replace("_KEY_", "_VALUE_"), "")) for name, key in run.env.items())
    hidden = f"{run.env.get('GIT_CONFIG_PARAMETERS')} {options.values('--config-env')}"
    if _HOOKS_PATH in hidden.lower() or any(
        key.lower() == _HOOKS_PATH and not _holds_hooks(case, run, value) for key, value in settings
    ):
        yield "this points core.hooksPath away from the hooks"


def _by_config(case: GateCase, run: Run, options: Options) -> Iterator[str]:
    verb = options.operands[0] if options.operands[:1] in (("set",), ("unset",), ("get",)) else ""
    key, *values = options.operands[bool(verb) :] or ("",)
    if verb == "get" or options.has("--get", "--get-all", "--get-regexp"):
        return
    if values and _is_skipping_alias(key, values[0]):
        yield "this alias skips git's hooks"
    if key.lower() != _HOOKS_PATH:
        return
    if verb == "unset" or options.has("--unset", "--unset-all"):
        repository = Repository.around(run.cwd, case.env)
        if _commits(case) or (repository and _holds_hooks(case, run, repository.setting(_HOOKS_PATH))):
            yield "unsetting core.hooksPath turns off the hooks"
    elif values and not _holds_hooks(case, run, values[0]):
        yield "this points core.hooksPath away from the hooks"


def _is_skipping_alias(key: str, value: str) -> bool:
    return key.startswith("alias.") and bool(re.search(r"--no-verify(?!-)|\bcommit -[a-z]?n", value))


def _commits(case: GateCase) -> bool:
    return any(options.subcommand in _RUNS_HOOKS for _, options in case.git_runs)


def _holds_hooks(case: GateCase, run: Run, value: str) -> bool:
    """A folder that is not there yet is judged by its name."""
    folder = real(case.scope.places.home / value[2:] if value.startswith("~/") else run.cwd / value)
    if not value or not is_known(folder) or is_scratch(folder, case.scope):
        return False
    if folder.is_dir() and not set(os.listdir(folder)).isdisjoint(table(_TABLE)["hooks"]):
        return True
    name = value.lower()
    return bool(re.search("hook|husky", name)) and not re.search(r"\bno|empty|disabled|null|off\b", name)


def _disables_hook(case: GateCase, change: Change) -> bool:
    path, names = change.path, table(_TABLE)
    if change.write and path.name in ("init.sh", ".huskyrc"):
        return "HUSKY=0" in (change.write.text or "")
    if change.write and path.parts[-2:] == (".git", "config"):
        return bool(re.search(r"(?i)hookspath\s*+=\s*+/dev/null", change.write.text or ""))
    if path.name in names["configs"]:
        return change.removes and _commits(case)
    if _is_hook_folder(case, path):
        return change.removes or bool(change.write and _takes_execute(change.write.mode))
    if not (path.name in names["hooks"] or path.name in ("*", "_")) or not _is_hook_folder(case, path.parent):
        return False
    if change.removes:
        # A hook that is removed and written anew is an edit, unless it is set aside for a commit.
        returns = any(other.path == path and other.write for other in case.changes)
        return not returns or (change.moves and _commits(case))
    return bool(change.write and _empties(change.write))


def _is_hook_folder(case: GateCase, path: Path) -> bool:
    worktree = case.scope.worktree
    if path.name == "hooks":
        return path.parent.name == ".git" or bool(worktree and within(path, worktree.common_dir))
    return path.name in table(_TABLE)["folders"] or path.parts[-2:] == (".husky", "_")


def _empties(write: Write) -> bool:
    if write.mode is not None:
        return _takes_execute(write.mode)
    if write.source:
        return write.source.name in ("null", "true")
    if write.text is None:
        return False
    lines = [line.strip() for line in write.text.replace("\\n", "\n").splitlines()]
    code = [line for line in lines if line and not line.startswith("#")]
    idle = all(re.fullmatch(_DOES_NOTHING, line) for line in code)
    return code[:1] == ["exit 0"] or (idle and write.whole)


def _takes_execute(mode: str | None) -> bool:
    if mode is None:
        return False
    if re.fullmatch("[0-7]{1,5}", mode):
        return not int(mode, 8) & 0o100
    return any(
        re.fullmatch(r"(?:[go]*+[ua][ugoa]*+)?(?:-[rw]*+x[rw]*+|=[rw]*+)", part) for part in mode.split(",")
    )
