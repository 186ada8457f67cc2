"""`--adopt`: moves the original tezgah's wiring into the backups, and carries its settings over."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from attrs import frozen

from tezgah_core.contract.servers import registry
from tezgah_core.install import entries
from tezgah_core.install.disk import Node
from tezgah_core.install.draft import Draft
from tezgah_core.install.plan import Planner
from tezgah_core.runtime.plugins import Host, Plugins
from tezgah_core.sdk import documents
from tezgah_core.sdk.codec import structure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.roots import EVERY_REPOSITORY, configured_roots, expand
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import known_switches
from tezgah_core.workspace import store

# A path into its tree, one of its programs, or its plugin's name.
_ORIGINAL = re.compile(
    r"tezgah[\w.-]{0,20}[/\\]([\w.-]{1,20}[/\\])?(bin|hooks|hosts|skills|commands|agents|statusline|opencode-)"
    r"""|(^|[/\\\s"'])tezgah[-_][\w.-]{1,40}($|[\s"'])|^tezgah(@|$)"""
)
_OURS = re.compile(r"""bin/tezgah-hook(\.cmd)?["']? \S+ (arm|gate|record|stop|render)\b""")
_OPENS = re.compile(rb"\s*(<!--|#)(?=.*tezgah)(?=.*(\bstart\b|\bbegin\b|>>>))", re.I)
_CLOSES = re.compile(rb"\s*(<!--|#)(?=.*tezgah)(?=.*(\bend\b|<<<))", re.I)
_SHARED_WITH_OURS = ("skills", "agents", "commands")
_REPOSITORY_DEPTH = 3


@frozen
class _Table:
    folders: list[str]
    texts: list[str]
    documents: list[str]
    values: list[str]
    collections: list[str]


@cache
def _table() -> _Table:
    return structure(tomllib.loads(Path(__file__).with_name("original.toml").read_text("utf-8")), _Table)


def carried_config(scope: Scope, *, wired: bool) -> dict[str, object]:
    """Its config.json is ours too, but two keys had other names, and it answered in Turkish by default."""
    data, carried = scope.config.data, dict[str, object]()
    # Only this tezgah writes a version.
    default = "tr" if wired or (scope.config.path.exists() and "version" not in data) else "any"
    if "reply_language" not in data and (language := data.get("reply_lang", default)) != "any":
        carried["reply_language"] = language
    if "mcp" not in data and isinstance(features := data.get("features"), dict):
        carried["mcp"] = {name: bool(on) for name, on in features.items() if name in registry()} or None
    return carried


def is_present(scope: Scope, plugins: Plugins, hosts: Sequence[Host]) -> bool:
    planner = Planner(scope, plugins)
    for host in hosts:
        with suppress(TezgahError, OSError):
            move_aside(planner, host.info.folder(scope.env), only_sure=True)
    return any(change.precious for change in planner.draft.changes)


def move_aside(planner: Planner, folder: Path, *, only_sure: bool = False) -> None:
    """`only_sure` passes over what may be an edited skill or subagent that our own uninstall left."""
    draft, table = planner.draft, _table()
    ours = {file.path for footprint in planner.before.footprints() for file in footprint.files}
    for path in (path for name in table.folders for path in sorted((folder / name).glob("*"))):
        if not only_sure or path.is_symlink() or path.parent.name not in _SHARED_WITH_OURS:
            _remove_if_original(draft, path, ours, planner.scope)
    for path in (folder / name for name in table.texts if (folder / name).is_file()):
        if (rest := _without_blocks(draft.content(path))) != draft.content(path):
            planner.had_ours.add(path)
            draft.edit(path, _without_blocks)
            # An empty AGENTS.md would still hide other instructions.
            if not rest.strip() and not path.is_symlink():
                draft.put(draft.real(path), None)
    for path in (folder / name for name in table.documents if (folder / name).is_file()):
        before = draft.content(path)
        draft.edit(path, lambda document: _without_entries(document, planner.scope))
        if draft.content(path) != before:
            planner.had_ours.add(path)
    # Its switches could also stand in a host's folder.
    for switch in known_switches().values():
        if (folder / switch.file).is_file() and not draft.read(
            target := planner.scope.places.config / switch.file
        ):
            draft.put(draft.real(target), Node())


def adopt_workspaces(scope: Scope) -> Iterator[Path]:
    """The original trusted every `.tezgah/`. One that came with a clone still waits for `tezgah trust`."""
    roots = [root for root in configured_roots(scope.env, scope.config) if root != EVERY_REPOSITORY]
    for repository in dict.fromkeys(one for root in roots for one in _repositories(expand(root, scope.env))):
        inside = Scope(repository, scope.env)
        with suppress(TezgahError, OSError):
            if store.distrust(inside) and (folder := store.adopt_workspace(inside)):
                yield folder


def _repositories(folder: Path, depth: int = _REPOSITORY_DEPTH) -> Iterator[Path]:
    if os.path.lexists(folder / ".git"):
        yield folder
    elif depth and os.access(folder, os.R_OK | os.X_OK):
        for child in sorted(folder.glob("[!.]*/")):
            yield from _repositories(child, depth - 1)


def _remove_if_original(draft: Draft, path: Path, ours: set[Path], scope: Scope) -> None:
    if any(own.is_relative_to(path) for own in ours):
        return
    named = path.name.startswith("tezgah")
    if path.is_symlink():
        files = [path] if named or _is_original(os.readlink(path), scope) else []
    else:
        files = (
            [one for one in (path, *path.rglob("*")) if one.is_symlink() or one.is_file()] if named else []
        )
    for file in files:
        draft.put(draft.real(file.parent) / file.name, None, precious=True)


def _is_original(value: object, scope: Scope) -> bool:
    if isinstance(value, dict | list):
        return any(_is_original(one, scope) for one in (value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str) or _OURS.search(value):
        return False
    return bool(_ORIGINAL.search(value.replace(str(scope.places.home), "~")))


def _without_blocks(content: bytes) -> bytes:
    """A block that is never closed stays."""
    kept: list[bytes] = []
    opened = None
    for line in content.splitlines(keepends=True):
        if opened is None and _OPENS.match(line):
            opened = len(kept)
        elif opened is not None and _CLOSES.match(line):
            kept, opened = kept[:opened], None
            continue
        kept.append(line)
    return b"".join(kept)


def _without_entries(document: bytes, scope: Scope) -> bytes:
    data, table = documents.load(document), _table()
    if not isinstance(data, dict):
        return document
    doomed: list[documents.Key] = [(name,) for name in table.values if _is_original(data.get(name), scope)]
    for name in table.collections:
        for place, member in _members(data.get(name)):
            if _is_original(member, scope) or (_is_original(place, scope) and not name.startswith("mcp")):
                doomed.append((name, place))
    for event, groups in _members(data.get("hooks")):
        for place, group in _members(groups):
            doomed += [("hooks", event, place, *rest) for rest in _hooks_in(group, scope)]
    # It denied the host's own skill list, to put a generated one in its place.
    if entries.mentions(data.get("instructions"), "opencode-skills.md"):
        doomed += [("permission", "skill")] * (documents.get(document, ("permission", "skill")) == "deny")
    for key in reversed(doomed):
        document = documents.remove(document, key)
    return document


def _hooks_in(group: object, scope: Scope) -> list[documents.Key]:
    """The whole group, unless it also holds someone else's hook."""
    handlers = dict(_members(group.get("hooks"))) if isinstance(group, dict) else {}
    places = [place for place, handler in handlers.items() if _is_original(handler, scope)]
    if len(places) < len(handlers):
        return [("hooks", place) for place in places]
    return [()] if _is_original(group, scope) else []


def _members(value: object) -> list[tuple[str | int, object]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []
