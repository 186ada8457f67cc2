"""The kit as files, for hosts that read skill folders and Markdown with front matter."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from tezgah_core.sdk.kit import McpServer, Skill
from tezgah_core.sdk.wires import FileWire


def prefixed(name: str) -> str:
    """A name for what stands among the user's own subagents or skills."""
    return f"tezgah-{name.removeprefix('tezgah-')}"


def skill_files(skills: Iterable[Skill], folder: Path, *, shared: bool = False) -> list[FileWire]:
    """A copy of each skill at `folder/NAME`.

    In a folder that is `shared` with the user, who may have a `research` too, NAME gets the prefix. Hosts
    take the skill's own name from its front matter.
    """
    name = prefixed if shared else str
    return [
        FileWire(folder / name(skill.name) / path.relative_to(skill.folder), path.read_bytes())
        for skill in skills
        for path in sorted(skill.folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    ]


def markdown(fields: Mapping[str, object], body: str) -> bytes:
    """Fields that are None are left out. Values are written as JSON, which is also YAML."""
    head = (
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in fields.items()
        if value is not None
    )
    return f"---\n{''.join(head)}---\n\n{body.strip()}\n".encode()


def server_entry(server: McpServer) -> dict[str, object]:
    """A server as an entry of `mcpServers`."""
    entry: dict[str, object] = {"command": server.command, "args": list(server.arguments)}
    return {**entry, "env": dict(server.env)} if server.env else entry
