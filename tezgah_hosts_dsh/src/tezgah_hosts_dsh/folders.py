"""Where dsh keeps its files."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk.host import folder
from tezgah_core.sdk.native import Environment

STATUS_PACKAGE = "tezgah-status"


def dsh_home(env: Environment) -> Path:
    return folder(env, "DSH_HOME", ".dsh")


def patch_path(env: Environment) -> Path:
    return dsh_home(env) / "cordis.patch.yml"


def plugin_path(env: Environment) -> Path:
    return dsh_home(env) / "tezgah.mjs"


def status_folder(env: Environment) -> Path:
    """The web page loads only packages, and every profile finds them here."""
    return dsh_home(env) / "profiles" / "node_modules" / STATUS_PACKAGE
