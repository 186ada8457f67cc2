"""Finds research lines, and reads their files."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, TypeVar

from tezgah_core.sdk.codec import ShapeError, structure
from tezgah_core.sdk.errors import MisuseError, TezgahError
from tezgah_core.settings.files import read_text
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.model import RULES, Problem, State, error
from tezgah_core.workspace.store import location

T = TypeVar("T")

OPEN, DONE = "open", "done"
SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,79}")
FILE_LIMIT = 32 * 2**20


class UnreadableError(TezgahError):
    def __init__(self, place: str, message: str) -> None:
        super().__init__(f"{place}: {message}")
        self.problem = error(place, message)


class Line:
    """Names of files are relative to its folder. Rows are parsed once."""

    def __init__(self, scope: Scope, folder: Path) -> None:
        self.scope, self.folder = scope, folder
        self.slug, self.shelf = folder.name, folder.parent.name
        self._rows: dict[str, tuple[dict[int, dict[str, Any]], list[Problem]]] = {}

    def has(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def text(self, name: str) -> str:
        path = self.folder / name
        if not path.is_file():
            raise UnreadableError(name, "the file is missing")
        if path.stat().st_size > FILE_LIMIT:
            raise UnreadableError(name, f"it is over {FILE_LIMIT >> 20} MB; keep a summary here instead")
        return read_text(path)

    def document(self, name: str) -> dict[str, Any]:
        return parse_object(self.text(name), name)

    def rows(self, name: str) -> tuple[dict[int, dict[str, Any]], list[Problem]]:
        """The objects of a JSON Lines file by line number, and the lines that are none."""
        if name not in self._rows:
            rows, problems = {}, []
            for number, text in enumerate(self.text(name).split("\n"), 1):
                try:
                    if text.strip():
                        rows[number] = parse_object(text, name, number)
                except UnreadableError as fault:
                    problems.append(fault.problem)
            self._rows[name] = rows, problems
        return self._rows[name]

    def state(self) -> State:
        data = self.document("state.json")
        if isinstance(version := data.get("rules"), int) and version > RULES:
            raise UnreadableError("state.json", f"its format {version} is newer than {RULES}; update tezgah")
        return shaped(data, State, "state.json")

    def experiments(self) -> list[str]:
        folders = sorted(path for path in self.folder.glob("experiments/*") if path.is_dir())
        return [f"experiments/{folder.name}" for folder in folders]


def parse_object(text: str, name: str, first_line: int = 1) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as fault:
        raise UnreadableError(
            f"{name}:{first_line + fault.lineno - 1}", f"invalid JSON ({fault.msg})"
        ) from fault
    except (RecursionError, ValueError) as fault:
        raise UnreadableError(f"{name}:{first_line}", "the JSON is too deep, or a number too long") from fault
    if not isinstance(data, dict):
        raise UnreadableError(f"{name}:{first_line}", "it must be a JSON object")
    return data


def shaped(data: dict[str, Any], kind: type[T], place: str) -> T:
    try:
        return structure({key: value for key, value in data.items() if value is not None}, kind)
    except ShapeError as fault:
        raise UnreadableError(place, str(fault)) from fault


def section(markdown: str, title: str) -> str | None:
    """The text under a heading, up to the next one of its level or above."""
    found = re.search(rf"(?im)^(#{{1,6}})[ \t]++{re.escape(title)}[ \t:#]*+$", markdown)
    if not found:
        return None
    return re.split(rf"(?m)^#{{1,{len(found[1])}}}[ \t]", markdown[found.end() :], maxsplit=1)[0]


def lines(scope: Scope, *shelves: str) -> list[Line]:
    top = location(scope) / "research"
    folders = (path for shelf in shelves or (OPEN, DONE) for path in sorted((top / shelf).glob("[!.]*")))
    return [Line(scope, folder) for folder in folders if folder.is_dir()]


def find_line(scope: Scope, slug: str | None, *, writable: bool = False) -> Line:
    """Without a slug, the only open line."""
    known = lines(scope)
    found = [line for line in known if (line.slug == slug if slug else line.shelf == OPEN)]
    if not found or (len(found) > 1 and not slug):
        wanted = f"there is no research line {slug!r}" if slug else "name a research line"
        names = ", ".join(line.slug for line in known) or "none; `tezgah research init` starts one"
        raise MisuseError(f"{wanted}. This repository has: {names}.")
    if writable and found[0].shelf == DONE:
        raise TezgahError(f"{found[0].slug} is finished. `tezgah research init` starts another line.")
    return found[0]
