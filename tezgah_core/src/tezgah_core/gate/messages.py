"""The words that a call puts into a commit, tag, pull request, issue or release, however they arrive."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from tezgah_core.gate.case import GateCase
from tezgah_core.gate.mcp import mcp_calls, posts, texts_by_key
from tezgah_core.gate.paths import existing_text, real
from tezgah_core.sdk.effects import UNKNOWN, Run
from tezgah_core.shell.options import Options, parse

_GIT_VERBS = frozenset(("commit", "commit-tree", "merge", "tag", "notes", "interpret-trailers"))
_FORGE_NOUNS = frozenset(("pr", "mr", "issue", "release", "gist"))
_TEXT_FLAGS = (
    *("--message", "--title", "--body", "--notes", "--comment", "--subject"),
    *("--description", "--desc", "--squash-message", "--tag-message"),
)
_FILE_FLAGS = ("--file", "--body-file", "--notes-file", "--input")
_PROSE_KEYS = frozenset(
    "body title message description notes comment content text commit_message commit_title".split()
)


@frozen
class Message:
    """`text` holds UNKNOWN for each part that cannot be read. `options` is set for git."""

    place: str
    text: str
    options: Options | None = None


def messages(case: GateCase) -> Iterator[Message]:
    for run, options in case.git_runs:
        if options.path[:1] and options.path[0] in _GIT_VERBS:
            trailers = (re.sub(r"^([\w-]++)=", r"\1: ", value) for value in options.values("--trailer"))
            text = "\n\n".join((*_given(case, run, options), *trailers))
            yield Message(f"this `git {options.path[0]}` message", text, options)
    for run in case.runs:
        if run.program in ("gh", "glab"):
            options = parse(run)
            if options.path == ("api",):
                yield Message(f"this `{run.program} api` request", "\n\n".join(_fields(case, run, options)))
            elif _FORGE_NOUNS.intersection(options.path[:1]):
                text = "\n\n".join(_given(case, run, options))
                yield Message(f"this `{run.program} {options.subcommand}` text", text)
    for call in filter(posts, mcp_calls(case) if not case.writes else ()):
        texts = (text for key, text in texts_by_key(call) if key in _PROSE_KEYS)
        yield Message(f"this `{call.tool}` text", "\n\n".join(texts))


def content_of(case: GateCase, path: Path) -> str:
    """A file as this call's own writes leave it, as far as can be known."""
    path = real(path)
    text = existing_text(path)
    for write in case.writes:
        if write.mode is None and real(write.path) == path:
            added = write.text if write.text is not None else UNKNOWN
            # After an edit in place, what the file said before may be gone.
            text = text + added if not (write.whole or write.replaces) and write.text else added
    return text


def _given(case: GateCase, run: Run, options: Options) -> Iterator[str]:
    for text in options.values(*_TEXT_FLAGS):
        yield text
        if UNKNOWN in text:
            yield from (part for other in case.runs for part in _printed(case, other))
    for name in options.values(*_FILE_FLAGS):
        yield _file(case, run, name)


def _file(case: GateCase, run: Run, name: str) -> str:
    if name.startswith("/dev/fd/"):
        # `<(printf …)`, whose commands are among the call's own.
        printers = (other for other in case.runs if other.program in ("echo", "printf", "cat"))
        return "\n".join((*(text for one in printers for text in (*one.arguments, one.stdin or "")), UNKNOWN))
    if name not in ("-", "/dev/stdin"):
        return content_of(case, run.cwd / name) or UNKNOWN
    if run.stdin is not None and run.stdin != UNKNOWN:
        return run.stdin
    return "\n".join(_printed(case, run.fed_by) if run.fed_by else ()) or UNKNOWN


def _printed(case: GateCase, run: Run) -> Iterator[str]:
    """What `cat` prints, unless another program filters it."""
    filtered = any(other.fed_by is run and other.program not in ("git", "gh", "glab") for other in case.runs)
    if run.program == "cat" and not filtered:
        yield from (content_of(case, run.cwd / word) for word in run.arguments if not word.startswith("-"))


def _fields(case: GateCase, run: Run, options: Options) -> Iterator[str]:
    for field in options.values("--field", "--raw-field"):
        key, _, value = field.partition("=")
        if key in _PROSE_KEYS:
            yield _file(case, run, value[1:]) if value.startswith("@") else value
    for name in options.values("--input"):
        yield from re.findall(r'"((?:[^"\\]|\\.)*+)"?', _file(case, run, name))
