"""What a program prints, where its words alone tell."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from tezgah_core.sdk.effects import UNKNOWN, Run
from tezgah_core.shell.escapes import unescape
from tezgah_core.shell.options import parse
from tezgah_core.shell.state import Shell, Stream, locate

_CONVERSION = re.compile(r"(%%|%[-+ #0]{0,5}[\d*]{0,9}(?:\.[\d*]{0,9})?[a-zA-Z])")
_SILENT = frozenset((":", "true", "false", "test", "[", "mkdir", "touch", "sleep", "chmod"))


def output_of(run: Run, shell: Shell, stdin: Stream) -> Stream:
    printer = _PRINTERS.get(run.program)
    text = printer(run, shell) if printer else "" if run.program in _SILENT else UNKNOWN
    return Stream(text, run, stdin.file if run.program == "cat" and not run.arguments else None)


def _echo(run: Run, _: Shell) -> str:
    count = next((at for at, word in enumerate(run.arguments) if not re.fullmatch("-[neE]+", word)), None)
    flags = "".join(run.arguments[:count])
    text = "" if count is None else " ".join(run.arguments[count:])
    return (unescape(text, echo=True) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(run: Run, shell: Shell) -> str:
    words = run.arguments[1:] if run.arguments[:1] == ("--",) else run.arguments
    if words[:1] == ("-v",) and len(words) > 2:
        shell.assign(words[1], _formatted(words[2], words[3:], shell))
        return ""
    return _formatted(words[0], words[1:], shell) if words else ""


def _formatted(template: str, values: Sequence[str], shell: Shell) -> str:
    """The template repeats until the values are used up."""
    parts = _CONVERSION.split(template)
    out: list[str] = []
    used = 0
    while not out or 0 < used < len(values):
        shell.found.budget.spend_tokens(len(parts) + len(template) // 100)
        for at, part in enumerate(parts):
            if at % 2 == 0 or part == "%%":
                out.append("%" if at % 2 else unescape(part))
                continue
            value = values[used] if used < len(values) else ""
            used += 1
            plain = part[-1] == "s" or (part == "%d" and value.isdecimal())
            out.append(value if plain else unescape(value, echo=True) if part == "%b" else UNKNOWN)
    return "".join(out)


def _cat(run: Run, shell: Shell) -> str:
    options = parse(run)
    if options.flags:
        return UNKNOWN
    stdin = UNKNOWN if run.stdin is None else run.stdin
    texts = [
        stdin if word in ("-", "/dev/stdin") else "" if word == "/dev/null" else _file(word, run, shell)
        for word in options.operands or ("-",)
    ]
    shell.found.budget.spend_text(sum(map(len, texts)))
    return "".join(texts)


def _file(word: str, run: Run, shell: Shell) -> str:
    return shell.found.files.get(locate(run.cwd, word), UNKNOWN) if shell.found.files else UNKNOWN


def _mktemp(run: Run, shell: Shell) -> str:
    options = parse(run)
    name = options.operands[0] if options.operands else "tmp.XXXXXXXXXX"
    folder = options.value("-p", "--tmpdir")
    if not folder and (not options.operands or options.has("-t", "--tmpdir")):
        folder = shell.value("TMPDIR") or "/tmp"
    # The number tells two temporary files of one call apart.
    return f"{os.path.join(folder or '', name)}{len(shell.found.effects)}\n"


def _git(run: Run, _: Shell) -> str:
    if run.arguments[-2:-1] != ("rev-parse",) or run.remote or UNKNOWN in str(run.cwd):
        return UNKNOWN
    inside = {"--show-toplevel": "", "--git-dir": ".git", "--git-common-dir": ".git"}.get(run.arguments[-1])
    top = next((folder for folder in (run.cwd, *run.cwd.parents) if os.path.lexists(folder / ".git")), None)
    return UNKNOWN if top is None or inside is None else f"{top / inside}\n"


def _of_operand(change: Callable[[str, Run], str]) -> Callable[[Run, Shell], str]:
    def printer(run: Run, _: Shell) -> str:
        operands = parse(run).operands
        return (
            f"{change(operands[0], run)}\n" if len(operands) == 1 and UNKNOWN not in operands[0] else UNKNOWN
        )

    return printer


_PRINTERS: dict[str, Callable[[Run, Shell], str]] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "tee": lambda run, _: UNKNOWN if run.stdin is None else run.stdin,
    "pwd": lambda run, _: f"{run.cwd}\n",
    "mktemp": _mktemp,
    "git": _git,
    "dirname": _of_operand(lambda word, _: os.path.dirname(word.rstrip("/") or word) or "."),
    "basename": _of_operand(lambda word, _: os.path.basename(word.rstrip("/"))),
    "realpath": _of_operand(lambda word, run: str(locate(run.cwd, word))),
    "which": _of_operand(lambda word, _: f"/{UNKNOWN}/{word}"),
    "command": _of_operand(lambda word, _: f"/{UNKNOWN}/{word}"),
}
