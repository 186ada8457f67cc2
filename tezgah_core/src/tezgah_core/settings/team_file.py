"""Reads `tezgah.toml`. A broken entry is named with its line and spoils no other."""

from __future__ import annotations

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any

from tezgah_core.settings.files import read_text
from tezgah_core.settings.team import CHECK_KINDS, Attribution, Restriction, Team, TeamCheck

FORMAT = 1
SIZE_LIMIT = 256 * 2**10
_KEYS = ("version", "protected", "forbidden", "checks", "attribution", "rules")
_CHECK_KEYS = ("command", "kind", "paths", "name")


def parse_team(path: Path) -> Team:
    try:
        if not path.is_file() or path.stat().st_size > SIZE_LIMIT:
            raise ValueError("it must be a file of at most 256 KiB")
        text = read_text(path)
        data = tomllib.loads(text)
    except (OSError, ValueError, RecursionError) as error:
        return Team(
            problems=(f"{path} cannot be read: {error}. Correct it; the built-in rules still apply.",)
        )
    return _Reader(path, text.split("\n"), data).team()


class _Reader:
    def __init__(self, path: Path, lines: list[str], data: dict[str, Any]) -> None:
        self.path = path
        self.lines = lines
        self.data = data
        self.problems: list[str] = []

    def team(self) -> Team:
        for key in self.data:
            if key not in _KEYS:
                guess = "".join(
                    f" (did you mean `{near}`?)" for near in difflib.get_close_matches(key, _KEYS, 1)
                )
                self.complain(key, f"is not a known key{guess}")
        if self.data.get("version", FORMAT) != FORMAT:
            self.complain("version", f"must be {FORMAT} for this tezgah")
        return Team(
            self.restrictions("protected", "globs"),
            self.restrictions("forbidden", "command prefixes"),
            self.checks(),
            self.attribution(),
            tuple(self.path.parent / name for name in self.texts("rules", self.data.get("rules"), "paths")),
            tuple(self.problems),
        )

    def line_of(self, key: str, value: str = "") -> int:
        """tomllib keeps no positions, so look for the key and then for the value after it."""
        opening = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        start = next((index for index, line in enumerate(self.lines) if opening.match(line)), 0)
        spellings = (f'"{value}"', f"'{value}'") if value else ("",)
        following = (
            index
            for index in range(start, len(self.lines))
            if any(spelling in self.lines[index] for spelling in spellings)
        )
        return next(following, start) + 1

    def complain(self, key: str, fault: str, value: str = "") -> None:
        place = f"{self.path}, line {self.line_of(key, value)}"
        self.problems.append(f"{place}: `{key}` {fault}. Correct it; the rest of the file still applies.")

    def texts(self, key: str, value: object, what: str) -> tuple[str, ...]:
        items = value if isinstance(value, list) else [] if value is None else [value]
        sound = tuple(item for item in items if isinstance(item, str) and item.strip() and "\0" not in item)
        if len(sound) < len(items) or isinstance(value, str):
            self.complain(key, f"must be a list of {what}, each in quotes")
        return sound

    def restrictions(self, key: str, what: str) -> tuple[Restriction, ...]:
        texts = self.texts(key, self.data.get(key), what)
        return tuple(Restriction(text.strip(), self.line_of(key, text)) for text in texts)

    def attribution(self) -> Attribution | None:
        value = self.data.get("attribution")
        policy = Attribution.parse(value) if isinstance(value, str) else None
        if value is not None and policy is None:
            self.complain("attribution", 'must be "forbid", "allow" or "require TRAILER"')
        return policy

    def checks(self) -> tuple[TeamCheck, ...]:
        """A list of commands or tables, or a table whose keys are kinds or names."""
        value = self.data.get("checks", [])
        if not isinstance(value, list | dict):
            self.complain("checks", "must be a list of commands, or of tables with a `command`")
            return ()
        named = value.items() if isinstance(value, dict) else (("", item) for item in value)
        return tuple(check for name, item in named if (check := self.check(name, item)))

    def check(self, name: str, item: object) -> TeamCheck | None:
        if name in _KEYS:
            self.complain(name, "stands inside `checks`, where it has no effect: move it above that table")
            return None
        row = item if isinstance(item, dict) else {"command": item}
        for key in sorted(row.keys() - _CHECK_KEYS):
            self.complain(key, "stands inside a check, which takes `command`, `kind` and `paths`")
        command, kind = row.get("command"), row.get("kind", name if name in CHECK_KINDS else "test")
        if not isinstance(command, str) or not command.strip():
            self.complain("checks", "has an entry with no `command`")
            return None
        if kind not in CHECK_KINDS:
            self.complain("kind", f"must be one of {', '.join(CHECK_KINDS)}", str(kind))
            return None
        return TeamCheck(command.strip(), kind, self.texts("paths", row.get("paths"), "globs"))
