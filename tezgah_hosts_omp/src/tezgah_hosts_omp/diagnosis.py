"""The settings that keep omp from loading an intact extension."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tezgah_core.sdk.native import Environment
from tezgah_core.sdk.wires import Finding
from tezgah_hosts_omp.folders import OFF_SWITCHES, SETTINGS_FILES, agent_folder


def findings(env: Environment) -> Iterator[Finding]:
    for name in SETTINGS_FILES:
        if (path := agent_folder(env) / name).is_file():
            yield from _settings_findings(path)


def _settings_findings(path: Path) -> Iterator[Finding]:
    try:
        settings = YAML(typ="safe").load(path.read_bytes())
    except (OSError, YAMLError) as error:
        yield Finding(f"{path} cannot be read: {' '.join(str(error).split())}", "Correct that file.")
        return
    for key, entry in OFF_SWITCHES.items():
        if isinstance(settings, dict) and isinstance(listed := settings.get(key), list) and entry in listed:
            yield Finding(f"`{key}` in {path} turns tezgah's extension off.", f"Remove `{entry}` from it.")
