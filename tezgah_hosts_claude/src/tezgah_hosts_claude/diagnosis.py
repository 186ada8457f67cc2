"""The settings that keep Claude Code from running an intact plugin."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tezgah_core.sdk import documents
from tezgah_core.sdk.wires import Finding, Site
from tezgah_hosts_claude.folders import config_folder

_PLUGIN = "tezgah@skills-dir"
_MANAGED = (
    Path("/etc/claude-code/managed-settings.json"),
    Path("/Library/Application Support/ClaudeCode/managed-settings.json"),
    Path("C:/Program Files/ClaudeCode/managed-settings.json"),
)
_HOOKLESS_MODES = {"CLAUDE_CODE_SIMPLE": "--bare", "CLAUDE_CODE_SAFE_MODE": "--safe-mode"}


def findings(site: Site) -> Iterator[Finding]:
    yield from _modes(site.env, "the environment")
    project = (
        [site.project / ".claude" / name for name in ("settings.json", "settings.local.json")]
        if site.project
        else []
    )
    for path in dict.fromkeys((config_folder(site.env) / "settings.json", *project, *_MANAGED)):
        try:
            settings = documents.load(path.read_bytes())
        except (OSError, ValueError):
            # Claude Code then ignores that file, and still loads the plugin.
            continue
        if isinstance(settings, dict):
            yield from _switches(settings, path)


def _switches(settings: Mapping[str, Any], path: Path) -> Iterator[Finding]:
    managed = path in _MANAGED
    fix = "Ask whoever manages this machine to allow tezgah's hooks." if managed else "Remove that key."
    if settings.get("disableAllHooks") is True:
        yield Finding(f"`disableAllHooks` in {path} turns off all hooks.", fix)
    if managed and settings.get("allowManagedHooksOnly") is True:
        yield Finding(f"`allowManagedHooksOnly` in {path} turns off the hooks of plugins.", fix)
    match settings:
        case {"enabledPlugins": dict(plugins)} if plugins.get(_PLUGIN) is False:
            yield Finding(f"The plugin is disabled in {path}.", f"Run `claude plugin enable {_PLUGIN}`.")
    if isinstance(settings.get("env"), dict):
        yield from _modes(settings["env"], f"`env` in {path}")


def _modes(variables: Mapping[str, object], where: str) -> Iterator[Finding]:
    for name, flag in _HOOKLESS_MODES.items():
        if str(variables.get(name, "")).lower() in ("1", "true", "yes", "on"):
            yield Finding(
                f"{name} is set in {where}. Like `{flag}`, it turns off all hooks.", f"Unset {name}."
            )
