"""`--adopt`, on a home laid out from the original tezgah's manual. The original itself is not run."""

import json

import pytest

from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.switches import is_off
from tezgah_core.workspace.store import find_workspace

ADOPT = ("install", "--adopt", "--hosts", "claude,codex,omp,opencode", "--yes")
MINE = {"type": "command", "command": "~/Projects/tezgah/scripts/mine.sh"}


@pytest.fixture
def original(home):
    tree = home / ".local/share/tezgah/current"
    theirs = {"type": "command", "command": f"python3 {tree}/hosts/codex/hook.py"}
    home.write(tree / "skills/ponytail/SKILL.md", "the original's")
    home.write(tree / "hooks/hooks.json", "{}")
    home.write(".config/tezgah/config.json", '{"roots": ["~/Projects"], "features": {"playwright": true}}')
    home.write(".config/tezgah/adhd-off", "")
    home.write(".claude/verify-off", "")
    status = {"type": "command", "command": f"python3 {tree}/statusline.py"}
    home.write(
        ".claude/settings.json", json.dumps({"statusLine": status, "enabledPlugins": {"tezgah@local": True}})
    )
    home.write(
        ".codex/hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [theirs, MINE]}, {"hooks": [theirs]}]}})
    )
    home.write(".omp/agent/hooks/pre/tezgah-hook.ts", "export default () => {}")
    home.write(
        ".omp/agent/RULES.md", "Mine.\n<!-- tezgah:start -->\nRules.\n<!-- tezgah:end -->\nMine too.\n"
    )
    instructions = ["~/.config/tezgah/opencode-skills.md", "mine.md"]
    settings = {"instructions": instructions, "permission": {"skill": "deny", "bash": "ask"}}
    home.write(".config/opencode/opencode.json", json.dumps(settings))
    for name, target in (
        (".claude/skills/tezgah", tree),
        (".codex/skills/ponytail", tree / "skills/ponytail"),
    ):
        (home / name).parent.mkdir()
        (home / name).symlink_to(target)
    home.machine.write(".tezgah/lessons.md", "- Run the tests.\n")
    return tree


def test_its_wiring_is_moved_aside_and_its_settings_keep_working(home, original):
    done = home.machine.tezgah(*ADOPT)
    assert done.returncode == 0, done.stderr
    scope = home.machine.scope()
    assert read_profile(scope).reply_language == "tr"
    assert scope.config.data["mcp"] == {"playwright": True}
    assert "previous_status" not in scope.config.data
    assert is_off(scope, "adhd")
    assert is_off(scope, "verify")
    assert find_workspace(scope)
    assert (original / "hooks/hooks.json").read_text() == "{}"
    (backups,) = (home.machine.places.state / "backups").glob("*/.omp")
    assert (backups / "agent/hooks/pre/tezgah-hook.ts").is_file()
    assert (backups.parent / ".codex/skills/ponytail").is_symlink()
    assert not [
        one for one in home.install("claude", "codex", "omp", "opencode", adopt=True).changes if one.owner
    ]

    home.uninstall()
    assert json.loads((home / ".codex/hooks.json").read_text()) == {"hooks": {"Stop": [{"hooks": [MINE]}]}}
    assert json.loads((home / ".claude/settings.json").read_text()) == {"enabledPlugins": {}}
    assert (home / ".omp/agent/RULES.md").read_text() == "Mine.\nMine too.\n"
    settings = json.loads((home / ".config/opencode/opencode.json").read_text())
    assert settings == {"instructions": ["mine.md"], "permission": {"bash": "ask"}}


def test_without_the_flag_it_is_named_and_left_alone(home, original):
    done = home.machine.tezgah("install", "--hosts", "claude,omp", "--yes")
    assert "--adopt" in done.stderr
    assert (original / "hooks/hooks.json").read_text() == "{}"
    assert (home / ".omp/agent/hooks/pre/tezgah-hook.ts").exists()


def test_a_workspace_that_came_with_a_clone_is_not_trusted(home, original):
    home.machine.git("add", "-f", ".tezgah")
    home.machine.tezgah(*ADOPT)
    assert find_workspace(home.machine.scope()) is None


def test_with_nothing_to_adopt_it_is_a_plain_install(home):
    home.furnish()
    home.install()
    whole = home.snapshot()
    assert home.machine.tezgah(*ADOPT).returncode == 0
    assert home.snapshot() == whole
    assert read_profile(home.machine.scope()).reply_language is None


def test_our_own_edited_skill_is_not_taken_for_the_original(home):
    home.install("codex")
    home.write(".codex/skills/tezgah-ponytail/SKILL.md", "Mine now.")
    home.machine.tezgah("uninstall", "--yes")
    done = home.machine.tezgah("install", "--hosts", "codex", "--yes")
    assert "--adopt" not in done.stdout + done.stderr
