"""Where a call's paths really lead."""

from __future__ import annotations

import glob
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from tezgah_core.sdk.effects import UNKNOWN, Glob, Remove, Run, Write
from tezgah_core.settings.files import read_text
from tezgah_core.settings.roots import configured_roots, expand
from tezgah_core.settings.scope import Scope

READ_LIMIT = 16 * 2**20
_MATCH_LIMIT = 5_000
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")
_NOT_SEARCHED = (".git", "node_modules")


def real(path: Path) -> Path:
    """With links followed. No file's name holds a NUL, and the system refuses to look at one."""
    resolved = os.path.realpath(str(path).replace("\0", UNKNOWN))
    return path if resolved == str(path) else Path(resolved)


def real_parent(path: Path) -> Path:
    """Removing a link takes the link, not what it points to."""
    return real(path) if path.name in ("", "..") else real(path.parent) / path.name.replace("\0", UNKNOWN)


def within(path: Path, folder: Path) -> bool:
    """Also true for the folder itself. Letter case counts as the filesystem counts it."""
    inner, outer = f"{path}{os.sep}", os.path.join(folder, "")
    if inner.startswith(outer):
        return True
    if inner[: len(outer)].lower() != outer.lower():
        return False
    try:
        return os.path.samefile(inner[: len(outer)], outer)
    except OSError:
        return False


def is_known(path: Path) -> bool:
    return UNKNOWN not in str(path)


def known_part(path: Path) -> Path:
    """The folder in which a path that is partly unknown begins."""
    return Path(*itertools.takewhile(lambda part: UNKNOWN not in part, path.parts))


def matches(pattern: str) -> list[Path]:
    return list(map(Path, itertools.islice(glob.iglob(pattern.replace("\0", UNKNOWN)), _MATCH_LIMIT)))


def walk(top: Path) -> Iterator[Path]:
    """What lies under a folder. It follows no link, and gives up on a tree too large for a hook."""
    for folder, folders, files in itertools.islice(os.walk(top), _MATCH_LIMIT):
        yield from (Path(folder, name) for name in (*folders, *files))
        folders[:] = [name for name in folders if name not in _NOT_SEARCHED]


def named_like(path: Path, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(path.name, pattern) for pattern in patterns)


def targets(effect: Write | Remove) -> list[Path]:
    """Each path that an effect changes. A write counts both as named and where its links lead."""
    found = (effect.pattern and matches(effect.pattern)) or [effect.path]
    if isinstance(effect, Remove):
        if effect.names:
            below = walk(real(known_part(effect.path)))
            return list(
                itertools.islice((path for path in below if named_like(path, effect.names)), _MATCH_LIMIT)
            )
        return list(map(real_parent, found))
    if effect.source and os.path.isdir(real(effect.path)):
        found = [effect.path / effect.source.name]
    return list(dict.fromkeys(resolve(path) for path in found for resolve in (real_parent, real)))


def operand_paths(run: Run, words: Iterable[str]) -> list[Path]:
    """With the shell's wildcards expanded."""
    found: list[Path] = []
    for word in words:
        pattern = isinstance(word, Glob) and os.path.join(glob.escape(str(run.cwd)), word.pattern)
        found += (pattern and matches(pattern)) or [run.cwd / word]
    return list(map(real_parent, found))


def is_scratch(path: Path, scope: Scope) -> bool:
    """Inside a temp folder.

    A home, a project and its siblings can lie in one, and are no scratch for that.
    """
    names = filter(None, (*_TEMPORARY, scope.env.get("TMPDIR"), scope.env.get("TEMP")))
    holders = [folder for folder in map(real, map(Path, names)) if within(path, folder) and path != folder]
    if not holders:
        return within(path, Path("/dev"))
    holder = max(holders, key=lambda folder: len(folder.parts))
    roots = (expand(root, scope.env) for root in configured_roots(scope.env, scope.config))
    project = scope.root if scope.root.parent == holder else scope.root.parent
    kept = [scope.places.home, project, *(root for root in roots if root != holder)]
    return not any(
        within(place, holder) and (within(path, place) or within(place, path)) for place in map(real, kept)
    )


def existing_text(path: Path, limit: int = READ_LIMIT) -> str:
    """Empty for what is not a readable file of ordinary size."""
    try:
        return read_text(path) if path.is_file() and path.stat().st_size <= limit else ""
    except (OSError, ValueError):
        return ""


def former_text(write: Write) -> str:
    """What a write's new text must be compared with, to see what it adds."""
    return existing_text(write.path) if write.whole else write.replaces or ""


def shown(path: Path, scope: Scope) -> str:
    inside = path != scope.root and path.is_relative_to(scope.root)
    return str(path.relative_to(scope.root) if inside else path)
