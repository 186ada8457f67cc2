"""A task's `allowed_paths`: relative to the repository, `**` crosses folders and `*` does not."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

_WILD = frozenset("*?[{")


def allows(globs: Sequence[str], path: str) -> bool:
    """No globs allow every path."""
    names = path.split("/")
    return not globs or any(_matches(parts, names) for glob in globs for parts in _forms(glob))


def leads_into(globs: Sequence[str], folder: str) -> bool:
    """Whether a folder has to exist for an allowed path to."""
    names = folder.split("/")
    return any(parts[: len(names)] == names for glob in globs for parts in _forms(glob))


def narrows(before: Sequence[str], after: Sequence[str]) -> bool:
    """True only if `after` surely allows nothing that `before` does not."""
    wide = [parts for glob in before for parts in _forms(glob)]
    narrow = [parts for glob in after for parts in _forms(glob)]
    return not before or (bool(after) and all(any(_covers(old, new) for old in wide) for new in narrow))


def escapes(glob: str) -> bool:
    return glob.startswith("~") or any(".." in parts for parts in _forms(glob))


def _forms(glob: str) -> list[list[str]]:
    """One list of segments for each `{a,b}` choice. A plain name also stands for all that lies under it."""
    before, _, rest = glob.partition("{")
    choices, closed, after = rest.partition("}")
    if closed and "," in choices:
        return [form for choice in choices.split(",") for form in _forms(before + choice + after)]
    parts = [part for part in glob.replace("\\", "/").split("/") if part not in ("", ".")]
    is_folder = glob.endswith("/") or not parts or _WILD.isdisjoint(parts[-1])
    return [[*parts, "**"] if is_folder else parts]


def _matches(parts: Sequence[str], names: Sequence[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _fits(part, names[at])}
    return len(names) in reached


def _fits(part: str, name: str) -> bool:
    # Equal text counts too: `[id]` is a common folder name.
    return part == name or fnmatchcase(name, part)


def _covers(old: Sequence[str], new: Sequence[str]) -> bool:
    if ".." in new:
        return False
    if old == new or (old[-1] == "**" and new[: len(old) - 1] == old[:-1]):
        return True
    # One file's name, such as src/cart.py under src/*.py.
    file = new[:-1]
    named = bool(file) and new[-1] == "**" and "." in file[-1] and _WILD.isdisjoint("".join(file))
    return named and _matches(old, file)
