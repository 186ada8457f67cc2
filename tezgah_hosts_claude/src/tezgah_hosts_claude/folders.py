"""Where Claude Code keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder
from tezgah_core.sdk.native import Environment


def config_folder(env: Environment) -> Path:
    return folder(env, "CLAUDE_CONFIG_DIR", ".claude")


def settings_path(env: Environment) -> Path:
    return config_folder(env) / "settings.json"


def plugin_folder(env: Environment) -> Path:
    """A plugin here loads whole, with no marketplace and no entry in the settings."""
    return config_folder(env) / "skills" / "tezgah"
