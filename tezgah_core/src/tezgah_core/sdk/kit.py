"""Skills, subagents and MCP servers: defined once in the core, written by each host in its own format."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen


@frozen
class Skill:
    """`folder` holds `SKILL.md`. It belongs to the installed package, so copy from it and do not link."""

    name: str
    description: str
    folder: Path


@frozen
class SlashCommand:
    """`name` has no prefix. `text` is its prompt, where `$ARGUMENTS` is what the user typed after it.

    Where a skill of the same name is already a command, as `/tezgah:NAME`, leave this one out.
    """

    name: str
    description: str
    text: str
    argument_hint: str = ""


@frozen
class Subagent:
    """`name` has no prefix. `tier` is cheap, standard or frontier. One that `delegates` starts others."""

    name: str
    description: str
    instructions: str
    tier: str = "standard"
    read_only: bool = False
    delegates: bool = False


@frozen
class McpServer:
    name: str
    command: str
    arguments: tuple[str, ...] = ()
    env: Mapping[str, str] = field(factory=dict)


@frozen
class Kit:
    skills: tuple[Skill, ...] = ()
    subagents: tuple[Subagent, ...] = ()
    servers: tuple[McpServer, ...] = ()
    commands: tuple[SlashCommand, ...] = ()
