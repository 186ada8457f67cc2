"""What keeps Codex from running hooks that are wired."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from tezgah_core.sdk.wires import Finding, Site
from tezgah_hosts_codex import config_file, trust
from tezgah_hosts_codex.folders import config_path, hooks_path


def findings(site: Site) -> Iterator[Finding]:
    found, path = trust.survey(site), config_path(site.env)
    if problem := _unreadable_hooks(hooks_path(site.env)):
        yield problem
    elif found.loaded is False:
        yield trust.not_loaded(site)
    try:
        config = config_file.load(path.read_bytes()) if path.exists() else {}
    except (OSError, ValueError) as error:
        yield Finding(f"Codex cannot read {path}: {error}.", "Mend that file.")
        return
    yield from trust.untrusted(site, found.hooks)
    features = config_file.table_at(config, "features")
    for name in ("hooks", "codex_hooks"):
        if features.get(name) is False:
            yield Finding(f"`features.{name} = false` in {path} turns off all hooks.", "Remove that line.")
    for hook in found.hooks:
        if config_file.table_at(config, *trust.STATE, hook.key).get("enabled") is False:
            yield Finding(
                f"tezgah's {hook.event} hook is disabled in {path}.", "Turn it on under /hooks in Codex."
            )


def _unreadable_hooks(path: Path) -> Finding | None:
    """Codex drops the whole file for one entry that it cannot read."""
    try:
        data = json.loads(path.read_bytes().decode())
    except OSError:
        return None
    except ValueError as error:
        return Finding(
            f"Codex reads {path} as strict JSON, and runs none of its hooks: {error}.",
            "Remove any comment, trailing comma or byte-order mark from it.",
        )
    if any(handler.get("type") == "http" for handler in _objects(data)):
        return Finding(f"An HTTP hook in {path} makes Codex ignore the whole file.", "Remove that hook.")
    return None


def _objects(data: object) -> Iterator[dict[str, object]]:
    if isinstance(data, dict):
        yield data
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _objects(item)
