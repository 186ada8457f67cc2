"""What the installer hands to each host: skills, slash commands, subagents and MCP servers."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.contract.servers import is_enabled, registry
from tezgah_core.sdk.kit import Kit, Skill, SlashCommand, Subagent
from tezgah_core.settings.bundled import bundled
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off
from tezgah_core.workspace.frontmatter import read_document

_APPLIED = (
    "tezgah's prompt hook applies the line above. Confirm what it reported in one line, and change no file."
)
COMMANDS = (
    SlashCommand(
        "ponytail",
        "Set the minimal-code level",
        f"/tezgah:ponytail $ARGUMENTS\n\n{_APPLIED}",
        "lite|full|ultra|off",
    ),
    SlashCommand(
        "adhd", "Turn the output-shape rule on or off", f"/tezgah:adhd $ARGUMENTS\n\n{_APPLIED}", "on|off"
    ),
)


def build_kit(scope: Scope) -> Kit:
    servers = tuple(server.launch(scope) for server in registry().values() if is_enabled(scope, server))
    if read_profile(scope).guard:
        return Kit(servers=servers)
    return Kit(skills(), () if is_off(scope, "agents") else subagents(), servers, COMMANDS)


def skills() -> tuple[Skill, ...]:
    files = sorted(bundled("skills").glob("*/SKILL.md"))
    return tuple(
        Skill(file.parent.name, read_document(file).text("description"), file.parent) for file in files
    )


def subagents() -> tuple[Subagent, ...]:
    documents = map(read_document, sorted(Path(__file__).with_name("subagents").glob("*.md")))
    return tuple(
        Subagent(
            document.path.stem,
            document.text("description"),
            document.body.strip(),
            document.text("tier"),
            document.flag("read_only"),
            document.flag("delegates"),
        )
        for document in documents
    )
