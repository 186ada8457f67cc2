"""The builtins that change what later commands of the call mean."""

from __future__ import annotations

from collections.abc import Callable

from tezgah_core.sdk.effects import UNKNOWN, Run
from tezgah_core.shell.options import parse
from tezgah_core.shell.selecting import piped_paths
from tezgah_core.shell.state import Shell, locate


def _change_folder(run: Run, shell: Shell) -> None:
    operands = parse(run).operands
    target = operands[0] if operands else shell.value("HOME") or UNKNOWN
    if target == "-":
        target = shell.variables.get("OLDPWD", UNKNOWN)
    if run.program == "pushd":
        shell.folders = (*shell.folders[-100:], shell.cwd)
    shell.variables["OLDPWD"] = str(shell.cwd)
    shell.cwd = locate(shell.cwd, target)


def _pop_folder(_: Run, shell: Shell) -> None:
    if shell.folders:
        shell.cwd, shell.folders = shell.folders[-1], shell.folders[:-1]


def set_options(run: Run, shell: Shell) -> None:
    """For `set`, and for the same flags given to a new shell."""
    words = iter(run.arguments)
    for word in words:
        if word == "--" or not word.startswith(("-", "+")):
            if run.program == "set":
                shell.positional = tuple(words) if word == "--" else (word, *words)
            return
        if word.startswith("--"):
            continue
        named, on = next(words, "") if "o" in word else "", word[0] == "-"
        if "e" in word or named == "errexit":
            shell.errexit = on
        if "a" in word or named == "allexport":
            shell.exports_all = on
        if named == "pipefail":
            shell.pipefail = on


def _unset(run: Run, shell: Shell) -> None:
    for name in parse(run).operands:
        if "-f" in run.arguments[:1]:
            shell.functions.pop(name, None)
        else:
            shell.assign(name, "")
            shell.exported -= {name}


def _read(run: Run, shell: Shell) -> None:
    options = parse(run)
    names = (*options.operands, *options.values("-a")) or ("REPLY",)
    for name in names:
        shell.assign(name, UNKNOWN)
    if len(names) == 1 and run.stdin and ("-d" in run.arguments or run.stdin.count("\n") <= 1):
        shell.assign(names[0], run.stdin.strip())
    elif len(names) == 1 and len(paths := piped_paths(run.fed_by)) == 1:
        shell.assign(names[0], paths[0])


def _shift(run: Run, shell: Shell) -> None:
    shell.positional = (UNKNOWN,) if run.arguments or UNKNOWN in shell.positional else shell.positional[1:]


def _leave(run: Run, shell: Shell) -> None:
    """After a possible `exit 0`, success no longer proves that the rest ran."""
    passes_on = run.program == "exit" and run.arguments in ((), (UNKNOWN,)) and not shell.after_failure
    shell.may_have_left |= run.arguments == ("0",) or passes_on


BUILTINS: dict[str, Callable[[Run, Shell], None]] = {
    "cd": _change_folder,
    "pushd": _change_folder,
    "popd": _pop_folder,
    "set": set_options,
    "unset": _unset,
    "read": _read,
    "mapfile": _read,
    "readarray": _read,
    "shift": _shift,
    "exit": _leave,
    "return": _leave,
}
