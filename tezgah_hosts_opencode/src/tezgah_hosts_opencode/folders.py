"""Where opencode keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder
from tezgah_core.sdk.native import Environment

STATUS_MODULE = "tui/tezgah.tsx"


def config_folder(env: Environment) -> Path:
    return folder(env, "OPENCODE_CONFIG_DIR", str(folder(env, "XDG_CONFIG_HOME", ".config") / "opencode"))


def plugin_path(env: Environment) -> Path:
    return config_folder(env) / "plugins" / "tezgah.js"


def settings_path(env: Environment, stem: str) -> Path:
    """opencode merges both spellings. The one that the user keeps is the one to edit."""
    commented = config_folder(env) / f"{stem}.jsonc"
    plain = commented.with_suffix(".json")
    return commented if commented.exists() and not plain.exists() else plain


def database_path(env: Environment) -> Path:
    data = folder(env, "TEZGAH_OPENCODE_DATA", str(folder(env, "XDG_DATA_HOME", ".local/share") / "opencode"))
    return data / (env.get("OPENCODE_DB") or "opencode.db")
