"""Drafts a design contract from the tokens that a repository already has."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tezgah_core.sdk.codec import unstructure
from tezgah_core.sdk.errors import MisuseError
from tezgah_core.settings.git import GitError, git
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.design import sources
from tezgah_core.workspace.design.model import STATES, Contract, Tokens
from tezgah_core.workspace.design.sources import Token
from tezgah_core.workspace.design.values import colour, pixels

FILE_LIMIT = 5 * 2**20
_USUAL_UNIT = 4
_STYLESHEETS = re.compile(r".+\.(?:css|scss|less|pcss)")
_READERS: dict[re.Pattern[str], Callable[[Path], Iterator[Token]]] = {
    _STYLESHEETS: sources.stylesheet_tokens,
    re.compile(r"tailwind\.config\.[cm]?[jt]s"): sources.script_tokens,
    re.compile(r"(?:theme|tokens|design-tokens)\.json"): sources.json_tokens,
}
_TYPE_SIZE = re.compile(r"(?i)font-?_?size|(?:^|-)(?:fs|text|type)(?:-|$)|^-*font-")
_SPACE = re.compile(r"(?i)spac(?:e|er|ing)|(?:^|-)(?:gap|gutter)")
_NEITHER = re.compile(
    r"(?i)line-?height|letter|word|border|weight|shadow|indent|offset|width|radius|underline|opacity"
)
_PROSE = """\
# Design contract

`tezgah design check` holds measured pages to the block below. It was drafted from the files under `source`.
Remove the tokens that are not meant for use, and list each component with its kind: interactive or data.

```json
{}
```
"""


def derive(scope: Scope) -> Contract:
    """From the first kind of source under the scope's directory that gives a token."""
    files = _files(scope)
    styles = (path for path in files if _STYLESHEETS.fullmatch(path.name))
    calm = any(b"prefers-reduced-motion" in path.read_bytes() for path in styles)
    for pattern, read in _READERS.items():
        found = {path: list(read(path)) for path in files if pattern.fullmatch(path.name)}
        tokens = sources.resolved([token for listed in found.values() for token in listed])
        colours, sizes, spaces = _colours(tokens), _lengths(tokens, _TYPE_SIZE), _lengths(tokens, _SPACE)
        if colours or sizes or spaces:
            unit = math.gcd(*(int(space) for space in spaces if space > 1 and space == int(space)))
            unit = (
                unit if unit > 1 and len(spaces) > 1 else min(int(min(spaces, default=0)), 8) or _USUAL_UNIT
            )
            names = ", ".join(
                path.relative_to(scope.cwd).as_posix() for path, listed in found.items() if listed
            )
            derived = Tokens(colours, sizes, unit, reduced_motion=calm)
            return Contract(derived, source=names, states={kind: list(owed) for kind, owed in STATES.items()})
    raise MisuseError(
        f"{scope.cwd} has no design tokens: no CSS custom properties, Tailwind config, theme.json, "
        "tokens.json or design-tokens.json. Name another folder with --repo."
    )


def as_document(contract: Contract) -> str:
    return _PROSE.format(json.dumps(unstructure(contract), indent=2))


def _colours(tokens: list[Token]) -> dict[str, str]:
    """A name that a second theme gives another colour is numbered."""
    found: dict[str, str] = {}
    seen: set[str] = set()
    for name, value in tokens:
        # shadcn and others keep only the channels, and wrap them in hsl() where they are used.
        text = f"hsl({value})" if re.fullmatch(r"[\d.]+(?:deg)? [\d.]+% [\d.]+%", value) else value
        paint = colour(text) if len(text) < 100 else None
        if paint and paint.alpha() > 0 and (spelled := paint.to_string(hex=True)) not in seen:
            seen.add(spelled)
            role = name.lstrip("-")
            found[f"{role}-{len(found)}" if role in found else role] = spelled
    return found


def _lengths(tokens: list[Token], named: re.Pattern[str]) -> list[float]:
    values = (value for name, value in tokens if named.search(name) and not _NEITHER.search(name))
    sizes = {round(size, 2) for value in values if (size := pixels(value)) and size > 0}
    return [int(size) if size == int(size) else size for size in sorted(sizes)]


def _files(scope: Scope) -> list[Path]:
    names: list[str] = []
    with suppress(GitError):
        listed = git(scope.cwd, scope.env, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = os.fsdecode(listed).split("\0")[:-1]
    for folder, folders, files in () if names else os.walk(scope.cwd):
        folders[:] = [name for name in folders if name != "node_modules" and name[0] != "."]
        names += (os.path.join(folder, name) for name in files)
    wanted = {
        scope.cwd / name for name in names if any(kind.fullmatch(os.path.basename(name)) for kind in _READERS)
    }
    return [
        path
        for path in sorted(wanted)
        if "node_modules" not in path.relative_to(scope.cwd).parts
        and not (".min." in path.name and path.with_name(path.name.replace(".min.", ".")) in wanted)
        and path.is_file()
        and path.stat().st_size <= FILE_LIMIT
    ]
