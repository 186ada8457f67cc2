import json

import pytest

from tests.support.programs import TOOL_PATH, TOOLS, need
from tezgah_core.contract.kit import build_kit
from tezgah_core.contract.schemas import measure
from tezgah_core.contract.servers import registry
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.kit import McpServer

WIRED = ".claude/skills/tezgah/.mcp.json"


def test_the_kit_holds_seventeen_skills_and_eight_subagents(machine):
    kit = build_kit(machine.scope())
    assert len(kit.skills) == 17 and all(skill.description for skill in kit.skills)
    assert len(kit.subagents) == 8
    assert [one.name for one in kit.subagents if one.read_only] == ["explorer", "reviewer"]
    assert [one.name for one in kit.subagents if one.delegates] == ["orchestrator"]
    machine.write(machine.places.config / "agents-off", "")
    assert build_kit(machine.scope()).subagents == ()


def test_only_an_installed_codegraph_is_wired_unasked(machine, program, cli):
    assert build_kit(machine.scope()).servers == ()
    program("codegraph")
    assert [server.name for server in build_kit(machine.scope()).servers] == ["codegraph"]
    cli("mcp", "disable", "codegraph")
    with pytest.raises(TezgahError, match="Choose from"):
        cli("mcp", "enable", "playwright", "selenium")
    assert build_kit(machine.scope()).servers == ()


def test_mcp_and_profile_rewire_an_installed_host(machine, cli):
    assert machine.tezgah("install", "--hosts", "claude", "--yes").returncode == 0
    cli("mcp", "enable", "mobile")
    assert list(json.loads((machine.home / WIRED).read_text())["mcpServers"]) == ["mobile-mcp"]
    cli("mcp", "disable", "mobile")
    assert not (machine.home / WIRED).exists()
    assert len(list(machine.home.glob(".claude/**/SKILL.md"))) == len(build_kit(machine.scope()).skills)
    cli("profile", "guard")
    assert list(machine.home.glob(".claude/**/SKILL.md")) == []


def test_a_server_that_dies_is_named(machine, program):
    program("broken", "exit 1")
    with pytest.raises(TezgahError, match="broken gave no tool list"):
        measure(McpServer("broken", "broken"), machine.env, machine.repo)


@pytest.mark.real
@pytest.mark.parametrize(
    ("name", "program", "tool"),
    [("playwright", "playwright-mcp", "browser_navigate"), ("codegraph", "codegraph", "codegraph_explore")],
)
def test_a_real_server_answers_a_handshake_through_the_generated_wiring(machine, name, program, tool):
    need(program)
    path = f"{TOOL_PATH}:{need('npx', system=True).parent}:{machine.env['PATH']}"
    machine.env.update(PATH=path, npm_config_offline="true")
    for command in (("install", "--hosts", "claude", "--yes"), ("mcp", "enable", name)):
        assert machine.tezgah(*command).returncode == 0
    entry = json.loads((machine.home / WIRED).read_text())["mcpServers"][name]
    server = McpServer(name, entry["command"], tuple(entry["args"]), entry["env"])
    # Offline, npx finds the pinned version only in the folder where it is installed.
    found = measure(server, machine.env, TOOLS / "servers" if name == "playwright" else machine.repo)
    assert tool in found.tools
    assert (len(found.tools), found.size) == (registry()[name].tools, registry()[name].schema_bytes)
