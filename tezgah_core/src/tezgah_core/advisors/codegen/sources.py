"""The files that a draft starts from."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable
from pathlib import Path

from attrs import frozen

from tezgah_core.advisors.providers import Censor
from tezgah_core.evidence.redaction import hidden_spans
from tezgah_core.evidence.secrets import find_secrets
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.scope import Scope

SIZE_LIMIT = 1_000_000

_SETTINGS_FILES = (".yml", ".yaml", ".ini", ".cfg", ".conf", ".properties", ".env", ".sh")
_SHORTEST_SECRET = 6
_REFERENCE = re.compile(r"[A-Z]++(?:_[A-Z\d]++)++|[$%<{].*|.*\{\w*\}.*")
_LITERAL = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s()\[\]{}<>]{8,}")
_ATTRIBUTE = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)++")
_KEY_FILES = re.compile(r"\.env(?!\.(?:example|sample|template|dist)$)(?:\..+)?|\.netrc|\.pgpass|\.pypirc")


@frozen
class Source:
    """`name` is its path from the top of the worktree. `content` is None for a file that is to be new."""

    name: str
    content: bytes | None

    @property
    def text(self) -> str:
        return (self.content or b"").decode("utf-8-sig").replace("\r\n", "\n")

    def encode(self, text: str) -> bytes:
        """A draft in this file's own form: its byte-order mark, line endings and last newline."""
        content = self.content or b""
        if content and not content.endswith(b"\n"):
            text = text.removesuffix("\n")
        if content.count(b"\r\n") * 2 > content.count(b"\n"):
            text = text.replace("\n", "\r\n")
        mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        return content if text == self.text else mark + text.encode(errors="replace")


def read_sources(scope: Scope, paths: Iterable[Path]) -> list[Source]:
    censor = Censor(scope)
    sources, room = {}, SIZE_LIMIT
    for given in paths:
        path = Path(os.path.realpath(scope.cwd / given))
        if not path.is_relative_to(scope.root) or ".git" in path.relative_to(scope.root).parts:
            raise TezgahError(f"{given} is not a file of {scope.root}. Nothing was sent.")
        if path.exists() and not path.is_file():
            raise TezgahError(f"{given} is not a file. Name each file that the draft may change.")
        name = path.relative_to(scope.root).as_posix()
        if name not in sources and (room := room - (path.stat().st_size if path.exists() else 0)) < 0:
            raise TezgahError(f"the files hold over {SIZE_LIMIT:,} bytes. Send fewer at a time.")
        sources[name] = _checked(Source(name, path.read_bytes() if path.exists() else None), censor)
    return list(sources.values())


def _checked(source: Source, censor: Censor) -> Source:
    try:
        text = source.text
    except UnicodeDecodeError as error:
        raise TezgahError(f"{source.name} is not UTF-8 text ({error.reason}). Nothing was sent.") from error
    if "\0" in text:
        raise TezgahError(f"{source.name} is not text. Nothing was sent.")
    plain = source.name.endswith(_SETTINGS_FILES)
    literals = (text[start:end] for start, end in hidden_spans(text) if _is_literal(text, start, end, plain))
    found = [
        *(secret.value for secret in find_secrets(text)),
        *filter(text.__contains__, censor.keys),
        *literals,
    ]
    if found or (text and _KEY_FILES.fullmatch(Path(source.name).name)):
        line = text.count("\n", 0, text.index(found[0])) + 1 if found else 1
        raise TezgahError(
            f"{source.name}:{line} holds a credential, so nothing was sent. Edit this file yourself."
        )
    return source


def _is_literal(text: str, start: int, end: int, plain: bool) -> bool:
    """Redaction also hides `token = next(tokens)`. In a `plain` file a value needs no quotes."""
    value = text[start:end].strip("\"'")
    if _REFERENCE.fullmatch(value):
        return False
    quoted = not {'"', "'"}.isdisjoint(text[max(start - 1, 0) : start + 1])
    if quoted or plain or text[end : end + 1] == "@":
        return len(value) >= _SHORTEST_SECRET
    return bool(_LITERAL.fullmatch(value)) and not _ATTRIBUTE.fullmatch(value)
