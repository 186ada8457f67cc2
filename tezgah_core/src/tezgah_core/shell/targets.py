"""Makes effects of the words that name files."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from tezgah_core.sdk.effects import UNKNOWN, Glob, Remove, Write
from tezgah_core.shell.state import locate


class Selection(str):
    """`FOLDER/UNKNOWN`, for what `find` selects there. Each such path matches one of `names`."""

    names: tuple[str, ...] = ()


def selection(folder: str, names: tuple[str, ...]) -> Selection:
    word = Selection(os.path.join(folder, UNKNOWN))
    word.names = names
    return word


def written(
    cwd: Path,
    word: str,
    *,
    text: str | None = None,
    replaces: str | None = None,
    whole: bool = False,
    source: Path | None = None,
    mode: str | None = None,
) -> Write:
    return Write(locate(cwd, word), text, replaces, whole, source, mode, _pattern(cwd, word))


def removed(cwd: Path, word: str, *, recursive: bool = False, moved_to: Path | None = None) -> Remove:
    names = word.names if isinstance(word, Selection) else ()
    return Remove(locate(cwd, word), recursive, moved_to, _pattern(cwd, word), names)


def _pattern(cwd: Path, word: str) -> str | None:
    if not isinstance(word, Glob):
        return None
    return os.path.normpath(os.path.join(glob.escape(str(cwd)), word.pattern))
