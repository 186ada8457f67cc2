"""Programs that run another one. `data/programs.toml` lists them and explains the fields."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from functools import cache

from attrs import field, frozen

from tezgah_core.shell.options import Options, parse_words
from tezgah_core.shell.tables import family, table

_ASSIGNMENT = re.compile(r"[A-Za-z_][\w.]*+=")


@frozen
class Wrapper:
    skip: int = 0
    folder: Sequence[str] = ()
    env: Sequence[str] = ()
    script: Sequence[str] = ()
    unless: Sequence[str] = ()
    writes: Sequence[str] = ()
    assigns: bool = False
    joins: bool = False
    dashes: bool = False
    remote: bool = False
    package: bool = False
    pure: bool = False


@frozen
class Wrapped:
    """What a wrapper runs: `words`, or the shell text in `script`."""

    name: str
    words: Sequence[str] = ()
    script: str | None = None
    env: dict[str, str] = field(factory=dict)
    dropped: Sequence[str] = ()
    folder: str | None = None
    remote: bool = False
    pure: bool = False


@cache
def _wrappers() -> dict[str, dict[str, Wrapper]]:
    """By program, then by subcommand."""
    found: dict[str, dict[str, Wrapper]] = {}
    for key, row in table("programs")["wrappers"].items():
        program, _, subcommand = key.partition(" ")
        found.setdefault(program, {})[subcommand] = Wrapper(**row)
    return found


def unwrap(program: str, arguments: Sequence[str], stdin: str | None) -> Wrapped | None:
    kin = family(program)
    if kin == "python":
        options = parse_words(kin, arguments)
        return Wrapped(program, options.operands) if options.has("-m") and options.operands else None
    if kin not in _wrappers() or (kin == "git" and "foreach" not in arguments):
        return None
    if kin == "env" and "-S" in arguments[:1]:
        arguments = (*arguments[:2], "--", *arguments[2:])
    options = parse_words(kin, arguments)
    wrapper = _wrappers()[kin].get(options.subcommand)
    if wrapper is None or options.has(*wrapper.unless):
        return None
    words, env = _command(wrapper, options)
    script = options.value(*wrapper.script)
    if script is not None:
        script = f"{script} {shlex.join(words)}"
    elif wrapper.joins:
        script = " ".join(words) or stdin
    if not words and not script:
        return None
    name = " ".join((program, *options.path))
    dropped = options.values("--unset")
    pure = wrapper.pure and not options.has(*wrapper.writes)
    return Wrapped(name, words, script, env, dropped, options.value(*wrapper.folder), wrapper.remote, pure)


def _command(wrapper: Wrapper, options: Options) -> tuple[list[str], dict[str, str]]:
    words = list(options.after_dashes or () if wrapper.dashes else options.operands[wrapper.skip :])
    if words[:1] in (["--"], ["-"]):
        del words[0]
    settings = options.values(*wrapper.env)
    if wrapper.assigns:
        count = next((at for at, word in enumerate(words) if not _ASSIGNMENT.match(word)), len(words))
        settings, words = settings + words[:count], words[count:]
    if wrapper.package and words:
        words[0] = re.sub(r"(?<=.)(?:@|==)[^/@=]*+$", "", words[0])
    return words, {name: value for name, _, value in (setting.partition("=") for setting in settings)}
