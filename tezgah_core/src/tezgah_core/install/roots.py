"""Roots as a user types them, and what to tell the user about them."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.roots import EVERY_REPOSITORY, configured_roots, expand
from tezgah_core.settings.scope import Scope


def parse_roots(typed: Iterable[str], scope: Scope) -> list[str]:
    """Each text is one folder, or several between commas or the PATH's separator."""
    roots = []
    for text in typed:
        whole = text.strip() and _folder(text, scope).exists()
        parts = [text] if whole else [part.strip() for part in re.split(f"[,{os.pathsep}]", text)]
        roots += [spelled(part, scope) for part in parts if part]
    if not roots:
        raise TezgahError("no root was given. Name a folder, or '*' for every repository.")
    return list(dict.fromkeys(roots))


def spelled(text: str, scope: Scope) -> str:
    """As config.json holds it."""
    if text.lower() in (EVERY_REPOSITORY, "every repository"):
        return EVERY_REPOSITORY
    folder = _folder(text, scope)
    if folder.is_file():
        raise TezgahError(f"{folder} is a file. A root is a folder.")
    return text.rstrip("/") if text.partition("/")[0] == "~" else str(folder)


def same_root(one: str, other: str, scope: Scope) -> bool:
    if EVERY_REPOSITORY in (one, other):
        return one == other
    return expand(one, scope.env).resolve() == expand(other, scope.env).resolve()


def describe_roots(scope: Scope) -> str:
    roots = configured_roots(scope.env, scope.config)
    return ", ".join("every repository" if root == EVERY_REPOSITORY else root for root in roots) or "nothing"


def root_remarks(scope: Scope) -> Iterator[str]:
    if scope.env.get("TEZGAH_ROOTS"):
        yield "TEZGAH_ROOTS is set, and overrides the roots in config.json."
    for root in configured_roots(scope.env, scope.config):
        if root != EVERY_REPOSITORY and not expand(root, scope.env).is_dir():
            yield f"The root {root} does not exist yet."
    if not scope.governed:
        command = f"tezgah roots add {shlex.quote(str(scope.root))}"
        yield f"This folder is outside the roots: unguarded here. To guard it, run `{command}`."


def _folder(text: str, scope: Scope) -> Path:
    from_home = text.partition("/")[0] in ("~", "$HOME", "${HOME}")
    return Path(os.path.normpath(expand(text, scope.env) if from_home else scope.cwd / text))
