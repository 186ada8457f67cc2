"""`.tezgah/lessons.md`: one lesson a line, the rule first and the incident second, the newest last."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from tezgah_core.evidence.redaction import redact
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import read_text, until_changed
from tezgah_core.settings.ranking import rank, words
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.store import commit, editing, find_workspace, rewrite

NAME = "lessons.md"
LENGTH = 300
UNTRUSTED = "[after untrusted content]"

_SEARCHED = 500
_STEM = 5
_MARKER = re.compile(r"(?:[-*+]|\d++[.)])(?:\s++|$)")
_BROKEN = re.compile(r"(?m)[\0\ufffd]|(?P<marker>^[<=>]{7})")
_COMMON = frozenset(
    """
    about after again all also always and any are because been before but can could did does don each for
    from had has have here how into its just make more must need never new not now once only our out please
    run should some than that the their them then there these they this use used using want was were what
    when where which why will with without would you your add fix file files code change ama ancak asla bana
    ben bir biz bunu daha değil gibi hem hep her için icin ile kadar nasıl neden önce once sonra şey var
    veya yap yok lütfen
    """.replace("ı", "i").split()
)


@frozen
class Lesson:
    """`number` counts lessons from the top of the file, and `line` counts its lines."""

    number: int
    text: str
    line: int


def read_lessons(scope: Scope) -> tuple[Lesson, ...]:
    return _read(scope)[0]


def lessons_problem(scope: Scope) -> str:
    """What to tell the user about the first line that is being left out, or nothing."""
    return _read(scope)[1]


def relevant(prompt: str, lessons: tuple[Lesson, ...]) -> list[Lesson]:
    """Best first, by BM25. One shared word is enough only for a short prompt."""
    asked = set(_terms(prompt[:4_000]))
    candidates = [(lesson, terms) for lesson in lessons[-_SEARCHED:] if asked & {*(terms := _stems(lesson))}]
    chosen = []
    for position in rank(" ".join(sorted(asked)), [[" ".join(terms)] for _, terms in candidates]):
        lesson, terms = candidates[position]
        if len(asked.intersection(terms)) > 1 or len(asked) <= 6:
            chosen.append(lesson)
    return chosen


def add_lesson(scope: Scope, text: str, *, untrusted: bool = False) -> Lesson:
    """One that is already there moves to the end, where the next session sees it."""
    text = _unmarked(redact(" ".join(text.split())))
    if not text:
        raise TezgahError('a lesson needs words, as in `tezgah lesson add "RULE - incident"`.')
    if len(text) > LENGTH:
        raise TezgahError(f"this lesson has {len(text)} characters. Cut it to {LENGTH}: the rule, then why.")
    text = f"{UNTRUSTED} {text}" if untrusted else text

    def appended(before: str) -> str:
        same = {lesson.line for lesson in _parse(before) if lesson.text.casefold() == text.casefold()}
        kept = _without(before, same).rstrip("\n")
        return f"{kept}\n- {text}\n" if kept else f"# Lessons\n\n- {text}\n"

    with editing(scope) as workspace:
        if problem := lessons_problem(scope):
            raise TezgahError(problem)
        rewrite(workspace / NAME, appended)
        commit(scope, "Add a lesson", workspace / NAME)
        return read_lessons(scope)[-1]


def remove_lesson(scope: Scope, number: int) -> Lesson:
    with editing(scope, create=False) as workspace:
        lessons = read_lessons(scope)
        if not 1 <= number <= len(lessons):
            raise TezgahError(f"there is no lesson {number}. `tezgah lesson list` shows their numbers.")
        # A line that was typed into the file must be in the history before it leaves the file.
        commit(scope, "Keep edits to the lessons", workspace / NAME)
        rewrite(workspace / NAME, lambda before: _without(before, {lessons[number - 1].line}))
        commit(scope, "Remove a lesson", workspace / NAME)
        return lessons[number - 1]


def _read(scope: Scope) -> tuple[tuple[Lesson, ...], str]:
    workspace = find_workspace(scope)
    return (_load(workspace / NAME) if workspace else None) or ((), "")


@until_changed
def _load(path: Path) -> tuple[tuple[Lesson, ...], str]:
    try:
        text = read_text(path)
    except OSError as error:
        return (), f"{path}:1: it cannot be read: {error.strerror}."
    if not (broken := _BROKEN.search(text)):
        return _parse(text), ""
    line = text.count("\n", 0, broken.start()) + 1
    cause = "is a merge conflict marker" if broken["marker"] else "is not UTF-8 text"
    return _parse(text), f"{path}:{line}: this line {cause}, and is left out. Correct it."


def _parse(text: str) -> tuple[Lesson, ...]:
    lines = ((line.strip(), number) for number, line in enumerate(text.split("\n"), 1))
    found = [(_unmarked(line), number) for line, number in lines if not line.startswith(("#", "<!--", "---"))]
    kept = [(line, number) for line, number in found if line and not _BROKEN.search(line)]
    return tuple(Lesson(index, line, number) for index, (line, number) in enumerate(kept, 1))


def _unmarked(line: str) -> str:
    marker = _MARKER.match(line)
    return line[marker.end() :] if marker else line


def _without(text: str, numbers: set[int]) -> str:
    return "\n".join(line for number, line in enumerate(text.split("\n"), 1) if number not in numbers)


@lru_cache(maxsize=4 * _SEARCHED)
def _stems(lesson: Lesson) -> list[str]:
    return _terms(lesson.text)


def _terms(text: str) -> list[str]:
    """A word's first letters stand for it, which suits Turkish suffixes as well as English ones."""
    return [word.removesuffix("s")[:_STEM] for word in words(text) if len(word) > 2 and word not in _COMMON]
