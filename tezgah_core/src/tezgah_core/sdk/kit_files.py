"""The kit in the file formats that several hosts share."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tezgah_core.sdk.kit import McpServer, Skill
from tezgah_core.sdk.wires import FileWire

PREFIX = "tezgah-"
"""Starts the name of each subagent, and of whatever else stands among the user's own files."""


def prefixed(name: str) -> str:
    return PREFIX + name.removeprefix(PREFIX)


def skill_wires(skills: Iterable[Skill], folder: Path, *, shared: bool = False) -> Iterator[FileWire]:
    """A copy of each skill. In a `shared` folder they get the prefix, as the user may have a `research` too.

    Hosts take a skill's name from its front matter, so that stays the same.
    """
    for skill in skills:
        target = folder / (prefixed(skill.name) if shared else skill.name)
        for path in sorted(skill.folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield FileWire(target / path.relative_to(skill.folder), path.read_bytes())


def markdown(front: Mapping[str, object], body: str) -> bytes:
    """A file with YAML front matter, of which JSON values are a safe subset. None leaves a key out."""
    lines = (f"{key}: {json.dumps(it, ensure_ascii=False)}" for key, it in front.items() if it is not None)
    return "\n".join(("---", *lines, "---", "", body.strip(), "")).encode()


def server_entry(server: McpServer) -> dict[str, object]:
    """A value for the `mcpServers` table."""
    env = {"env": dict(server.env)} if server.env else {}
    return {"command": server.command, "args": list(server.arguments), **env}
