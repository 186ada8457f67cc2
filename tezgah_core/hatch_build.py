"""Carries the checkout's skills, manual and licence into the core's wheel and sdist."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A wheel that is built from the sdist finds them already in place.
        if version == "editable" or Path(self.root, "src/tezgah_core/bundled").is_dir():
            return
        package = "src/tezgah_core" if self.target_name == "sdist" else "tezgah_core"
        for name in ("skills", "docs", "LICENSE"):
            build_data["force_include"][str(Path(self.root).parent / name)] = f"{package}/bundled/{name}"
