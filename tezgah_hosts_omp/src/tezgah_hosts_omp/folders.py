"""Where omp keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder, home
from tezgah_core.sdk.native import Environment


def config_root(env: Environment) -> Path:
    return home(env) / (env.get("PI_CONFIG_DIR") or ".omp")


def agent_folder(env: Environment) -> Path:
    """A profile has a tree of its own, and outranks `PI_CODING_AGENT_DIR`."""
    profile = env.get("OMP_PROFILE", env.get("PI_PROFILE", "")).strip()
    if profile and profile != "default":
        return config_root(env) / "profiles" / profile / "agent"
    return folder(env, "PI_CODING_AGENT_DIR", str(config_root(env) / "agent"))


def extension_path(env: Environment) -> Path:
    return agent_folder(env) / "extensions" / "tezgah.ts"
