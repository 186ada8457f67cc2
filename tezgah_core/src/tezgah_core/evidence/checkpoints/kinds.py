"""Tells code from prose, tool output and litter, by `kinds.toml`."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path


@cache
def _listed(section: str, key: str) -> tuple[bytes, ...]:
    return tuple(word.encode() for word in _table()[section][key])


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def is_code(path: bytes) -> bool:
    """Whether a change to this file, named from the top of its worktree, makes a check stale."""
    folder, _, name = path.rpartition(b"/")
    return not (
        name.lower().endswith(_listed("not_code", "suffixes"))
        or name in _listed("not_code", "names")
        or name.startswith(_listed("not_code", "prefixes"))
        or _lies_in("not_code", folder)
    )


def is_rebuilt(folder: bytes) -> bool:
    """Whether an ignored folder is, or lies in, the output of a build or an install."""
    return _lies_in("rebuilt", folder)


@lru_cache(maxsize=256)
def _lies_in(section: str, folder: bytes) -> bool:
    enclosed = b"/" + folder + b"/"
    return any(b"/" + name + b"/" in enclosed for name in _listed(section, "folders")) or any(
        suffix + b"/" in enclosed for suffix in _listed(section, "folder_suffixes")
    )
