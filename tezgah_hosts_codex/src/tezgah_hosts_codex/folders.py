"""Where Codex keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder
from tezgah_core.sdk.native import Environment


def codex_home(env: Environment) -> Path:
    return folder(env, "CODEX_HOME", ".codex")


def hooks_path(env: Environment) -> Path:
    return codex_home(env) / "hooks.json"


def config_path(env: Environment) -> Path:
    return codex_home(env) / "config.toml"


def message_line_path(env: Environment) -> Path:
    """It exists if the user wants the line after each turn. A hook's own options would void its trust."""
    return codex_home(env) / "tezgah-message-line"
