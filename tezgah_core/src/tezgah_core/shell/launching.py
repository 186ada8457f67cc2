"""From a command's words to the program that really runs, through wrappers and nested shells."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from tezgah_core.sdk.effects import UNKNOWN, Run, Status
from tezgah_core.shell import selecting
from tezgah_core.shell.builtins import BUILTINS, set_options
from tezgah_core.shell.options import parse, parse_words
from tezgah_core.shell.outputs import output_of
from tezgah_core.shell.read_only import is_read_only, is_system_program, is_tame
from tezgah_core.shell.state import SILENCE, UNSEEN, Flow, Shell, Stream, locate
from tezgah_core.shell.statuses import within
from tezgah_core.shell.tables import family
from tezgah_core.shell.wrappers import Wrapped, unwrap
from tezgah_core.shell.writers import changes

_SHELL_SCRIPT = re.compile(r"(?!#!)|#![^\n]{0,40}\b(?:ba|z|da|k)?sh\b")


def launch(words: Sequence[str], env: dict[str, str], shell: Shell, flow: Flow) -> Stream:
    path, stdin = words[0], flow.stdin
    program = path.rpartition("/")[2].removesuffix(".exe")
    arguments = tuple(words[1:])
    if not is_system_program(path) or not is_tame(env):
        shell.found.read_only = False
    if wrapped := unwrap(program, arguments, stdin.known):
        return _run_wrapped(wrapped, env, shell, flow)
    cwd = shell.cwd
    if program == "git" and "-C" in arguments:
        for folder in parse_words("git", arguments[: _subcommand_at(arguments)]).values("-C"):
            cwd = locate(cwd, folder)
    run = Run(
        program,
        arguments,
        cwd,
        path,
        env,
        stdin.known,
        shell.wrappers,
        shell.remote,
        flow.status,
        stdin.source,
        stdin.file,
    )
    with shell.found.budget:
        return _run_nested(run, shell, flow) or _run_program(run, shell, flow)


def _subcommand_at(arguments: tuple[str, ...]) -> int:
    """git's own `-C` comes before the subcommand, which may have another."""
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in ("-C", "-c", "--git-dir", "--work-tree", "--namespace") else 1
    return at


def _run_wrapped(wrapped: Wrapped, env: dict[str, str], shell: Shell, flow: Flow) -> Stream:
    shell.found.read_only &= wrapped.pure
    kept = (
        {} if wrapped.remote else {name: value for name, value in env.items() if name not in wrapped.dropped}
    )
    env = kept | wrapped.env
    with shell.found.budget:
        if wrapped.name in ("builtin", "command") and wrapped.words[0] in BUILTINS:
            return launch(wrapped.words, env, shell, flow)
        inner = _child(shell, wrapped.name, env, flow.status)
        inner.remote |= wrapped.remote
        inner.cwd = locate(shell.cwd, wrapped.folder or ".")
        if wrapped.script is not None:
            return _run_text(wrapped.script, inner, flow if wrapped.words else Flow(flow.status))
        return launch(wrapped.words, env, inner, flow)


def _child(shell: Shell, wrapper: str, env: dict[str, str], status: Status) -> Shell:
    """Another process: it gets the exported variables and nothing else."""
    return Shell(
        shell.found,
        shell.walker,
        shell.cwd,
        variables=dict(env),
        exported=frozenset(env),
        running=shell.running,
        wrappers=(*shell.wrappers, wrapper),
        remote=shell.remote,
        status=status,
    )


def _run_text(text: str, shell: Shell, flow: Flow) -> Stream:
    if UNKNOWN in text:
        shell.found.read_only = False
    return shell.walker.script(text, shell, flow)


def _run_nested(run: Run, shell: Shell, flow: Flow) -> Stream | None:
    """None unless the command is shell text that the call itself shows."""
    kin = family(run.program)
    if kin == "eval":
        outer = shell.exported
        shell.variables.update(run.env)
        shell.exported = outer.union(run.env)
        output = _run_text(" ".join(run.arguments), shell, flow)
        shell.exported -= run.env.keys() - outer
        return output
    if kin == "trap" and len(run.arguments) > 1 and not run.arguments[0].startswith("-"):
        shell.may_have_left |= "exit 0" in run.arguments[0]
        _run_text(run.arguments[0], shell.fork(Status.LOST), Flow(Status.LOST))
        return SILENCE
    if kin == "sh":
        return _run_shell(run, shell, flow)
    if run.path in ("source", ".") and run.arguments:
        return _run_file(run, run.arguments, shell, flow)
    if "/" in run.path and shell.found.files:
        inner = _child(shell, "sh", dict(run.env), flow.status)
        return _run_file(run, (run.path, *run.arguments), inner, flow)
    return None


def _run_shell(run: Run, shell: Shell, flow: Flow) -> Stream | None:
    options = parse(run)
    if options.has("-n", "--version", "--help"):
        return None
    inner = _child(shell, run.program, dict(run.env), flow.status)
    set_options(run, inner)
    shell.found.read_only &= not options.has("--rcfile", "--init-file", "-i")
    if options.has("-c") and options.operands:
        inner.variables["0"] = options.operands[1] if options.operands[1:] else run.path
        inner.positional = options.operands[2:]
        return _run_text(options.operands[0], inner, flow)
    if options.operands[:1] not in ((), ("-",), ("/dev/stdin",)) and not options.has("-s"):
        return _run_file(run, options.operands, inner, flow)
    inner.positional = options.operands
    return None if run.stdin is None else _run_text(run.stdin, inner, Flow(flow.status))


def _run_file(run: Run, words: Sequence[str], shell: Shell, flow: Flow) -> Stream | None:
    """A script that the same call wrote. It is listed as a run too, since it may be a check."""
    file = locate(run.cwd, words[0])
    text = shell.found.files.get(file, UNKNOWN)
    if text == UNKNOWN or not _SHELL_SCRIPT.match(text) or str(file) in shell.running:
        return None
    shell.found.read_only = False
    outer = shell.positional, shell.running
    shell.positional, shell.running = tuple(words[1:]), shell.running | {str(file)}
    _run_text(text, shell, Flow(Status.DETACHED if flow.status is Status.DETACHED else Status.LOST))
    shell.positional, shell.running = outer
    shell.record(run)
    return Stream(source=run)


def _run_program(run: Run, shell: Shell, flow: Flow) -> Stream:
    kin = family(run.program)
    if kin == "xargs":
        return _run_each(selecting.xargs_commands(run, shell), run, run.fed_by, shell)
    shell.record(run)
    if UNKNOWN in run.program:
        shell.found.unreadable()
    if shell.found.read_only and not is_read_only(run):
        shell.found.read_only = False
    if builtin := BUILTINS.get(run.path):
        builtin(run, shell)
        return SILENCE
    if kin == "find":
        for removal in selecting.find_removals(run):
            shell.record(removal)
        return _run_each(
            selecting.find_commands(run), evolve(run, status=within(run.status, Status.LOST)), run, shell
        )
    if kin == "git" and "rebase" in run.arguments:
        for script in parse(run).values("--exec"):
            _run_text(script, _child(shell, "git rebase", dict(run.env), Status.LOST), Flow(Status.LOST))
    for effect in changes(run, shell):
        shell.record(effect)
    return output_of(run, shell, flow.stdin)


def _run_each(commands: list[list[str]], run: Run, source: Run | None, shell: Shell) -> Stream:
    """What `xargs` or `find -exec` starts."""
    output = Stream(source=source) if source else UNSEEN
    for words in commands:
        shell.found.budget.spend_command()
        shell.found.budget.spend_tokens(len(words))
        inner = _child(shell, run.program, dict(run.env), run.status)
        output = Stream(
            source=launch(words, dict(run.env), inner, Flow(run.status, Stream(source=source))).source
        )
    return output
