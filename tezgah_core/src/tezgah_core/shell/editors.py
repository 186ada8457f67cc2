"""Programs that edit files by a script or a patch."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tezgah_core.sdk.effects import UNKNOWN, Remove, Run, Write
from tezgah_core.shell.limits import PATCH_FILE_BYTES
from tezgah_core.shell.options import Options
from tezgah_core.shell.patches import read_patch
from tezgah_core.shell.sed import Edit, perl_edits, read_sed
from tezgah_core.shell.state import Shell, locate
from tezgah_core.shell.tables import family
from tezgah_core.shell.targets import written

Change = Write | Remove


def sed_parts(options: Options) -> tuple[str, Sequence[str]]:
    """The script and the files. BSD's `-i` takes its suffix as the next word."""
    operands = options.operands
    if options.value("--in-place") == "" and operands[:1] in (("",), (".bak",), (".orig",)):
        operands = operands[1:]
    if options.has("--expression", "--file"):
        return "\n".join(options.values("--expression")), operands
    return "".join(operands[:1]), operands[1:]


def sed(run: Run, options: Options, shell: Shell) -> Iterator[Change]:
    if options.has("--in-place"):
        script, files = sed_parts(options)
        yield from _edited(run, files, read_sed(script).edits, shell)


def _edited(run: Run, files: Sequence[str], edits: Sequence[Edit], shell: Shell) -> Iterator[Change]:
    shell.found.budget.spend_tokens(len(files) * len(edits))
    for word in files:
        if not edits:
            yield written(run.cwd, word)
        for edit in edits:
            yield written(run.cwd, word, text=edit.new, replaces=edit.old)


def awk(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    if "inplace" not in options.values("--include"):
        return ()
    return _edited(run, options.operands[0 if options.has("--file", "--source") else 1 :], (), shell)


def sd(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    if len(options.operands) < 3 or options.has("--preview"):
        return ()
    old, new, *files = options.operands
    return _edited(run, files, [Edit(old, new)], shell)


def yq(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    words = [word for word in options.operands if word not in ("e", "eval")]
    return _edited(run, words[1:], [Edit("", words[0])], shell) if words and options.has("--inplace") else ()


def ed(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    return _edited(run, options.operands, [Edit("", run.stdin)] if run.stdin else (), shell)


def interpreter(run: Run, options: Options, shell: Shell) -> Iterator[Change]:
    from tezgah_core.shell.inline import read_code  # Its patterns cost a cold call too much to load.

    language = family(run.program)
    code = "\n".join(options.values("--eval"))
    if options.has("--in-place"):
        yield from _edited(run, options.operands[0 if code else 1 :], perl_edits(code), shell)
    if language == "python" and options.has("-c"):
        code = "".join(options.operands[:1])
    elif not code and options.operands[:1] in ((), ("-",)) and not options.path:
        code = run.stdin or ""
    if code:
        read_code(language, code, shell)


def patch(run: Run, options: Options, shell: Shell) -> Iterable[Change]:
    if options.has("--dry-run"):
        return ()
    cwd = locate(run.cwd, options.value("--directory") or ".")
    text = _patch_text(options.value("--input") or "".join(options.operands[1:2]), run, shell)
    target = options.value("--output") or "".join(options.operands[:1])
    found = read_patch(text, cwd, strip=_strip(options.value("--strip")), reverse=options.has("--reverse"))
    if not target:
        return found
    edits = [Edit(edit.replaces or "", edit.text or "") for edit in found if isinstance(edit, Write)]
    return _edited(run, [str(locate(cwd, target))], edits, shell)


def git_apply(run: Run, options: Options, shell: Shell) -> Iterator[Change]:
    if options.has("--check", "--stat", "--numstat", "--summary", "--cached") and not options.has("--apply"):
        return
    cwd = locate(run.cwd, options.value("--directory") or ".")
    for word in options.operands or ("-",):
        text = _patch_text(word, run, shell)
        yield from read_patch(text, cwd, strip=_strip(options.value("-p")), reverse=options.has("--reverse"))


def apply_patch(run: Run, options: Options, _: Shell) -> Iterable[Change]:
    return read_patch("".join(options.operands[:1]) or run.stdin or "", run.cwd)


def _strip(value: str | None) -> int | None:
    return int(value) if value and value.isdecimal() and len(value) < 3 else None


def _patch_text(word: str, run: Run, shell: Shell) -> str:
    """A patch is the one thing that is read from disk: nothing else says which files change."""
    if word in ("", "-") and run.stdin is not None:
        return run.stdin
    file = run.stdin_file if word in ("", "-") else locate(run.cwd, word)
    if file is None or run.remote:
        return ""
    text = shell.found.files[file] if file in shell.found.files else _from_disk(file)
    shell.found.budget.spend_text(len(text))
    return text


def _from_disk(file: Path) -> str:
    try:
        small = os.path.isfile(file) and file.stat().st_size <= PATCH_FILE_BYTES
        return file.read_text(encoding="utf-8-sig", errors="replace") if small else UNKNOWN
    except OSError:
        return UNKNOWN
