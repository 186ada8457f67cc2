"""Where Cursor keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder, home
from tezgah_core.sdk.native import Environment


def cursor_home(env: Environment) -> Path:
    """No variable moves it."""
    return home(env) / ".cursor"


def hooks_path(env: Environment) -> Path:
    return cursor_home(env) / "hooks.json"


def cli_config_path(env: Environment) -> Path:
    shared = env.get("XDG_CONFIG_HOME")
    default = Path(shared, "cursor") if shared else cursor_home(env)
    return folder(env, "CURSOR_CONFIG_DIR", str(default)) / "cli-config.json"
