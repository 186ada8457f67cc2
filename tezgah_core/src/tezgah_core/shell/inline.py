"""Code given to an interpreter: the files that it plainly changes, and the commands that it runs."""

from __future__ import annotations

import re
import shlex
from functools import cache
from pathlib import Path

from tezgah_core.sdk.effects import UNKNOWN, Remove, Status, Write
from tezgah_core.shell.code import Code, is_string
from tezgah_core.shell.state import Flow, Shell, locate
from tezgah_core.shell.tables import table

_REPLACEMENTS = 50


def read_code(language: str, source: str, shell: Shell) -> None:
    shell.found.read_only = False
    comment = "//" if language in ("node", "bun", "javascript", "typescript") else "#"
    code = Code(source, comment, shell.value("HOME") or UNKNOWN, shell.found.budget)
    if not code.whole:
        shell.found.unreadable()
    _Reader(code, shell, brackets_optional=language in ("ruby", "perl")).read()


@cache
def _roles() -> dict[str, str]:
    return {name: role for role, names in table("inline")["calls"].items() for name in names.split()}


class _Reader:
    def __init__(self, code: Code, shell: Shell, *, brackets_optional: bool) -> None:
        self.code = code
        self.shell = shell
        self.brackets_optional = brackets_optional
        self.replacements: list[tuple[str, str]] = []
        self.open: tuple[Path, bool] | None = None
        self.printed: list[str] = []

    def read(self) -> None:
        """A call takes effect at its closing bracket, after the calls in its arguments."""
        code = self.code
        waiting: dict[int, tuple[str, int]] = {}
        for at, token in enumerate(code.tokens):
            following = code.token(at + 1)
            if following == "=" and code.token(at - 1) not in ("(", ",", "."):
                code.variables[token] = code.value(code.until(at + 2, "\n", ";"))
            elif following == "(" or (self.brackets_optional and (is_string(following) or "$" in following)):
                owner = code.token(at - 2) if code.token(at - 1) == "." else ""
                role = _roles().get(f"{owner}.{token}") or _roles().get(token)
                if token == "print" and self.brackets_optional:
                    role = "prints"
                if role and code.token(at - 1) not in ("def", "function"):
                    waiting[code.partner.get(at + 1, at)] = role, at
            if at in waiting:
                self.call(*waiting.pop(at))
        self.close()

    def call(self, role: str, at: int) -> None:
        code = self.code
        spans = [span for span in code.arguments(at) if code.token(span.start + 1) != "="]
        name = code.tokens[at]
        # pathlib's methods act on what stands before the dot.
        if name in ("write_text", "write_bytes", "touch") or (name in ("unlink", "rmdir") and not spans):
            spans.insert(0, code.receiver(at))
        if not spans:
            return
        first, second, *_ = (*map(code.value, spans[:2]), "")
        if role == "opens":
            self.open_file(at)
        elif role == "runs":
            self.run(spans, first)
        elif role == "prints":
            # How a structure is spelled out is not known.
            first += UNKNOWN * (name == "dump")
            self.printed += [first] if self.open and code.token(at - 2) not in ("stdout", "stderr") else []
        elif role == "replaces":
            self.replacements = [*self.replacements[-_REPLACEMENTS:], (first, second)]
        elif first:
            self.change(role, self.path(first), second, spans)

    def change(self, role: str, path: Path, second: str, spans: list[range]) -> None:
        if role in ("writes", "appends"):
            self.write(path, second, whole=role == "writes")
        elif role in ("removes", "removes_tree"):
            options = self.code.tokens[spans[0].stop : spans[-1].stop]
            self.shell.record(Remove(path, recursive=role == "removes_tree" or "recursive" in options))
        elif second:
            self.shell.record(Write(self.path(second), whole=True, source=path))
            if role == "moves":
                self.shell.record(Remove(path, recursive=True, moved_to=self.path(second)))

    def open_file(self, at: int) -> None:
        code = self.code
        spans = code.arguments(at)[:3]
        for place, span in enumerate(spans):
            text = "".join(code.strings(span)[:1])
            if perl := re.fullmatch(r"(>>?)\s*+(.*)", text):
                mode, target = "w" if perl[1] == ">" else "a", perl[2] or code.value(spans[-1])
            elif re.fullmatch(r"[wax][bt+]{0,2}|r[bt]?\+b?", text) and (place or code.token(at - 1) == "."):
                mode, target = text[0], code.value(spans[0] if place else code.receiver(at))
            else:
                continue
            self.close()
            self.open = self.path(target or UNKNOWN), mode in "wx"
            return

    def close(self) -> None:
        if self.open:
            self.write(self.open[0], "".join(self.printed) or UNKNOWN, whole=self.open[1])
        self.open, self.printed = None, []

    def write(self, path: Path, text: str, *, whole: bool) -> None:
        """Text that was read, changed with `replace` and written back is an edit."""
        if text.startswith(UNKNOWN) and self.replacements:
            for old, new in self.replacements:
                self.shell.record(Write(path, new, old))
            self.replacements = []
        else:
            self.shell.record(Write(path, None if text == UNKNOWN else text, whole=whole))

    def run(self, spans: list[range], first: str) -> None:
        listed = next((span for span in spans[:2] if self.code.token(span.start) == "["), None)
        if listed:
            words = [] if listed is spans[0] else [first]
            item = self.code.until(listed.start + 1, ",", "]")
            while item and len(words) < _REPLACEMENTS:
                words.append(self.code.value(item))
                more = self.code.token(item.stop) == ","
                item = self.code.until(item.stop + 1, ",", "]") if more else range(0)
            first = shlex.join(words)
        if first and not first.startswith(UNKNOWN):
            self.shell.walker.script(first, self.shell.fork(Status.LOST), Flow(Status.LOST))

    def path(self, text: str) -> Path:
        home = self.shell.value("HOME") or UNKNOWN
        return locate(self.shell.cwd, home + text[1:] if text == "~" or text.startswith("~/") else text)
