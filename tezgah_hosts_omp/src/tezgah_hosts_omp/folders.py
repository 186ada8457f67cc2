"""Where omp keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder, home
from tezgah_core.sdk.native import Environment

SETTINGS_FILES = ("config.yml", "config.yaml", "settings.json")
OFF_SWITCHES = {"disabledExtensions": "extension-module:tezgah", "disabledProviders": "native"}
"""Each list in those files, with the entry that keeps tezgah's extension from loading."""


def config_root(env: Environment) -> Path:
    return home(env) / (env.get("PI_CONFIG_DIR") or ".omp")


def agent_folder(env: Environment) -> Path:
    """A profile has a tree of its own, and outranks `PI_CODING_AGENT_DIR`."""
    if profile := _profile(env):
        return config_root(env) / profile / "agent"
    return folder(env, "PI_CODING_AGENT_DIR", str(config_root(env) / "agent"))


def extension_path(env: Environment) -> Path:
    return agent_folder(env) / "extensions" / "tezgah.ts"


def session_folders(env: Environment) -> list[Path]:
    """`omp config init-xdg` moves new sessions to the second."""
    data = folder(env, "XDG_DATA_HOME", ".local/share") / "omp" / _profile(env)
    return [agent_folder(env) / "sessions", data / "sessions"]


def _profile(env: Environment) -> str:
    name = env.get("OMP_PROFILE", env.get("PI_PROFILE", "")).strip()
    return f"profiles/{name}" if name not in ("", "default") else ""
