"""The disk as it would be after a plan. Nothing here writes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.install import disk
from tezgah_core.install.disk import BlockedError, Node


@frozen
class Change:
    """`owner` is a host's name, or empty for tezgah's own files. A `precious` file is backed up first."""

    path: Path
    before: Node | None
    after: Node | None
    owner: str = ""
    precious: bool = False


class Draft:
    def __init__(self) -> None:
        self._changes: dict[Path, Change] = {}
        self._found: dict[Path, Node | None] = {}
        self._owner = ""

    def real(self, path: Path) -> Path:
        """With every link resolved, but those that the plan removes."""
        if any(change.before and change.before.link for change in self._changes.values()):
            for start in (*reversed(path.parents), path):
                if self._removes_link(link := disk.real(start.parent) / start.name):
                    return link / path.relative_to(start)
        return disk.real(path)

    @property
    def changes(self) -> list[Change]:
        """In the order in which each path was first touched."""
        return [change for change in self._changes.values() if change.before != change.after]

    @contextmanager
    def all_or_nothing(self, owner: str) -> Iterator[None]:
        kept, self._owner = dict(self._changes), owner
        try:
            yield
        except BaseException:
            self._changes = kept
            raise
        finally:
            self._owner = ""

    def found(self, path: Path) -> Node | None:
        """What is on disk now."""
        if any(self._removes_link(parent) for parent in path.parents):
            return None
        if path not in self._found:
            self._found[path] = disk.read(path)
        return self._found[path]

    def read(self, path: Path) -> Node | None:
        return self._changes[path].after if path in self._changes else self.found(path)

    def put(self, path: Path, node: Node | None, *, precious: bool = False) -> None:
        if node == self.read(path):
            return
        disk.check_writable(next((parent for parent in path.parents if self._removes_link(parent)), path))
        earlier = self._changes.get(path) or Change(path, self.found(path), node, self._owner)
        self._changes[path] = evolve(earlier, after=node, precious=precious or earlier.precious)

    def content(self, path: Path) -> bytes:
        """Of a shared file, through any links. A missing one is empty."""
        return (self.read(self.real(path)) or Node()).content

    def edit(self, path: Path, editor: Callable[[bytes], bytes]) -> None:
        """Changes a shared file through any links, and keeps its mode."""
        target = self.real(path)
        node = self.read(target) or Node()
        with parsing(path):
            content = editor(node.content)
        if content != node.content:
            self.put(target, evolve(node, content=content), precious=True)

    def _removes_link(self, path: Path) -> bool:
        change = self._changes.get(path)
        return bool(change and change.before and change.before.link and change.after is None)


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise BlockedError(f"{path} does not parse: {error}. Correct it.") from error
