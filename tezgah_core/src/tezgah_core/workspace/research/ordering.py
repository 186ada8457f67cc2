"""Proves from the workspace's git history that a protocol came before its results. Dates play no part."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

from tezgah_core.settings.git import git
from tezgah_core.settings.scope import Scope
from tezgah_core.workspace.research.line import DONE, OPEN, Line
from tezgah_core.workspace.store import location

_LOG = ("--reverse", "--topo-order", "--root", "-m", "--raw", "--no-renames", "--no-abbrev", "-z")
_WRITTEN = re.compile(r":\d+ 100\d+ \w+ (\w+) [AMT]\0([^\0]+)")
_SHELF = re.compile(rf"research/(?:(?:{OPEN}|{DONE})/)?")


@frozen
class Commit:
    """`written` maps each path that it adds or changes to the new blob."""

    id: str
    parents: tuple[str, ...]
    written: dict[str, str]


class History:
    """Raises GitError where the history cannot be read."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._folder = location(scope)
        self._contents: dict[str, list[str] | None] = {}

    def fault(self, line: Line, experiment: str) -> str | None:
        """Why the experiment's results cannot be shown to follow its protocol as it now reads."""
        results = f"{experiment}/results.jsonl"
        path = (line.folder / results).relative_to(self._folder).as_posix()
        protocol = _lines(line.text(f"{experiment}/protocol.md"))
        firsts = list(self._first_appearances(path, set(_lines(line.text(results)))))
        if not firsts and not self.is_committed(line, experiment):
            return "there are results, but this protocol was not committed before them"
        for commit, name in firsts:
            earlier = [self._protocol(parent, posixpath.dirname(name)) for parent in commit.parents]
            if protocol not in earlier:
                if any(earlier):
                    return f"the protocol has changed since its results were committed in {commit.id[:7]}"
                return f"the protocol was not committed before its results, which came in {commit.id[:7]}"
        return None

    def is_committed(self, line: Line, experiment: str) -> bool:
        folder = (line.folder / experiment).relative_to(self._folder).as_posix()
        return self._protocol("HEAD", folder) == _lines(line.text(f"{experiment}/protocol.md"))

    def ignored(self, line: Line) -> list[str]:
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        names = self._git(*listing, "--", str(line.folder / "experiments"))
        return [name for name in os.fsdecode(names).split("\0") if name.endswith((".md", ".jsonl"))]

    def _first_appearances(self, path: str, rows: set[str]) -> Iterator[tuple[Commit, str]]:
        """The commits that hold these results while no ancestor does, each with their name at the time."""
        holding: set[str] = set()
        own = _unshelved(path)
        for commit in self._commits:
            if not holding.isdisjoint(commit.parents):
                holding.add(commit.id)
                continue
            for name, blob in commit.written.items():
                same = _unshelved(name) == own
                found = self._content(blob) if same or name in self._vanished else None
                if found and (same or not rows.isdisjoint(found)):
                    holding.add(commit.id)
                    yield commit, name

    @cached_property
    def _vanished(self) -> set[str]:
        """The former names of files that may have been renamed into results."""
        names = {name for commit in self._commits for name in commit.written if not name.endswith(".md")}
        gone = {
            name for name in names if not any((self._folder / to).exists() for to in _on_each_shelf(name))
        }
        self._load(
            [blob for commit in self._commits for name, blob in commit.written.items() if name in gone]
        )
        return gone

    @cached_property
    def _commits(self) -> list[Commit]:
        if not self._git("rev-parse", "--verify", "--quiet", "HEAD", accept=(0, 1)):
            return []
        commits = []
        for entry in os.fsdecode(self._git("log", *_LOG, "--format=%x01%H %P", "HEAD")).split("\x01")[1:]:
            name, *parents = entry.partition("\0")[0].split()
            commits.append(
                Commit(name, tuple(parents), {path: blob for blob, path in _WRITTEN.findall(entry)})
            )
        return commits

    def _protocol(self, commit: str, folder: str) -> list[str] | None:
        names = [f"{commit}:{name}" for name in _on_each_shelf(f"{folder}/protocol.md")]
        self._load(names)
        return next(filter(None, map(self._content, names)), None)

    def _content(self, name: str) -> list[str] | None:
        self._load([name])
        return self._contents.get(name)

    def _load(self, names: list[str]) -> None:
        wanted = [name for name in dict.fromkeys(names) if name not in self._contents and "\n" not in name]
        if not wanted:
            return
        output, start = self._git("cat-file", "--batch", stdin=os.fsencode("\n".join(wanted) + "\n")), 0
        for name in wanted:
            end = output.index(b"\n", start)
            size = output[start:end].rpartition(b" ")[2]
            start, self._contents[name] = end + 1, None
            if size.isdigit():
                self._contents[name] = _lines(
                    output[start : start + int(size)].decode("utf-8-sig", "replace")
                )
                start += int(size) + 1

    def _git(self, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        options = ("--git-dir=.git", "--no-replace-objects", "--literal-pathspecs")
        return git(self._folder, self._scope.env, *options, *arguments, stdin=stdin, accept=accept, timeout=5)


def _lines(text: str) -> list[str]:
    """What an editor may change by saving a file is no change."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _unshelved(path: str) -> str:
    return _SHELF.sub("", path, count=1)


def _on_each_shelf(path: str) -> list[str]:
    shelved = (f"research/{shelf}{_unshelved(path)}" for shelf in (f"{OPEN}/", f"{DONE}/", ""))
    return list(dict.fromkeys((path, *shelved)))
