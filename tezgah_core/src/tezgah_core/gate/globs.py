"""Matches a path against globs as .gitignore reads them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache


def last_match(globs: Sequence[str], name: str) -> int | None:
    """The index of the glob that takes `name`.

    The last one that matches decides, and `!` makes an exception.
    """
    index = next((index for index in reversed(range(len(globs))) if _matcher(globs[index])(name)), None)
    return None if index is None or globs[index].startswith("!") else index


@lru_cache(maxsize=1024)
def _matcher(glob: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    glob = glob.removeprefix("!")
    try:
        return GitIgnoreSpec.from_lines(
            [glob[1:] if glob.startswith("./") else glob], backend="simple"
        ).match_file
    except ValueError:
        return glob.__eq__
