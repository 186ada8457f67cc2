"""Programs that write or remove the files that their arguments name."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tezgah_core.sdk.effects import UNKNOWN, Remove, Run, Write
from tezgah_core.shell import editors
from tezgah_core.shell.options import Options, parse
from tezgah_core.shell.state import Shell, locate
from tezgah_core.shell.tables import family
from tezgah_core.shell.targets import removed, written

Change = Write | Remove
Writer = Callable[[Run, Options, Shell], Iterable[Change]]

_OUTPUT_OPTIONS = {
    "curl": ("--output", "--dump-header", "--cookie-jar"),
    "wget": ("--output-document", "--output-file"),
    "sort": ("--output",),
}


def changes(run: Run, shell: Shell) -> Iterable[Change]:
    writer = _WRITERS.get(family(run.program))
    if writer is None:
        return ()
    options = parse(run)
    return () if options.has("--help", "--version") else writer(run, options, shell)


def _remove(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    recursive = options.has("--recursive") or run.program in ("rimraf", "trash", "trash-put")
    return (removed(run.cwd, word, recursive=recursive) for word in options.operands if word)


def _shred(run: Run, options: Options, shell: Shell) -> Iterator[Change]:
    if options.has("--remove"):
        return _remove(run, options, shell)
    return (written(run.cwd, word, whole=True) for word in options.operands)


def _copy(run: Run, options: Options, shell: Shell) -> Iterator[Change]:
    """`cp`, `mv`, `ln`, `install` and `git mv`."""
    folder = options.value("--target-directory")
    sources = list(options.operands)
    if run.program == "install" and options.has("--directory"):
        yield from _touch(run, options, shell)
        return
    if folder is None and len(sources) < 2:
        folder = "." if run.program == "ln" else None
        if folder is None:
            return
    target = sources.pop() if folder is None else folder
    into = (
        folder is not None or len(sources) > 1 or target.endswith("/") or _is_folder(run.cwd, target, options)
    )
    for word in sources:
        source = locate(run.cwd, word)
        name = os.path.basename(word.rstrip("/"))
        path = os.path.join(target, name) if into and name != ".." else target
        text = shell.found.files.get(source)
        yield written(run.cwd, path, text=text, whole=not options.has("--no-clobber"), source=source)
        if run.program in ("mv", "git"):
            yield removed(run.cwd, word, recursive=True, moved_to=locate(run.cwd, path))


def _is_folder(cwd: Path, word: str, options: Options) -> bool:
    return not options.has("--no-target-directory", "--no-dereference") and os.path.isdir(locate(cwd, word))


def _rsync(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    if len(options.operands) < 2 or options.has("--dry-run") or ":" in options.operands[-1].partition("/")[0]:
        return
    *sources, target = options.operands
    for word in sources:
        yield written(run.cwd, target, whole=True, source=locate(run.cwd, word))
        if options.has("--delete"):
            inner = "" if word.endswith("/") else os.path.basename(word)
            yield removed(run.cwd, os.path.join(target, inner, UNKNOWN), recursive=True)


def _touch(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    return (written(run.cwd, word) for word in options.operands)


def _truncate(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    empties = options.value("--size") == "0"
    return (written(run.cwd, word, text="" if empties else None, whole=True) for word in options.operands)


def _tee(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    whole = not options.has("--append")
    return (written(run.cwd, word, text=run.stdin, whole=whole) for word in options.operands)


def _dd(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    given = {key: value for key, _, value in (word.partition("=") for word in options.operands)}
    if "of" in given:
        source = locate(run.cwd, given["if"]) if "if" in given else None
        whole = "notrunc" not in given.get("conv", "")
        yield written(run.cwd, given["of"], text=None if source else run.stdin, whole=whole, source=source)


def _permissions(run: Run, _: Options, __: Shell) -> Iterator[Change]:
    """A mode such as `-x` looks like an option."""
    words = [
        word for word in run.arguments if not word.startswith("--") and word not in ("-R", "-v", "-f", "-h")
    ]
    return (written(run.cwd, word, mode=words[0]) for word in words[1:])


def _by_option(run: Run, options: Options, _: Shell) -> Iterator[Change]:
    words = options.values(*_OUTPUT_OPTIONS[run.program])
    return (written(run.cwd, word, whole=True) for word in words if word != "-")


def _git(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    if options.has("--dry-run"):
        return ()
    if options.subcommand == "mv":
        return _copy(run, options, shell)
    if options.subcommand == "rm" and not options.has("--cached"):
        return [removed(run.cwd, word, recursive=options.has("-r")) for word in options.operands]
    if options.subcommand in ("apply", "am"):
        return editors.git_apply(run, options, shell)
    return ()


def _package_fields(run: Run, _: Options, __: Shell) -> Iterator[Change]:
    if run.arguments[:2] == ("pkg", "set"):
        yield written(run.cwd, "package.json", text="\n".join(run.arguments[2:]))


_WRITERS: dict[str, Writer] = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "rimraf", "trash", "trash-put"), _remove),
    **dict.fromkeys(("cp", "mv", "ln", "install"), _copy),
    **dict.fromkeys(("touch", "mkdir"), _touch),
    **dict.fromkeys(("tee", "sponge"), _tee),
    **dict.fromkeys(("chmod", "chown", "chgrp", "chattr"), _permissions),
    **dict.fromkeys(_OUTPUT_OPTIONS, _by_option),
    **dict.fromkeys(("python", "node", "bun", "ruby", "perl"), editors.interpreter),
    **dict.fromkeys(("npm", "pnpm"), _package_fields),
    "shred": _shred,
    "rsync": _rsync,
    "truncate": _truncate,
    "dd": _dd,
    "git": _git,
    "sed": editors.sed,
    "awk": editors.awk,
    "sd": editors.sd,
    "yq": editors.yq,
    "ed": editors.ed,
    "patch": editors.patch,
    "apply_patch": editors.apply_patch,
}
