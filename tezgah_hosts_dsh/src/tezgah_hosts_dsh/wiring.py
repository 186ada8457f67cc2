"""The files and patch rows that dsh loads."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tezgah_core.sdk import shims
from tezgah_core.sdk.kit_files import skill_files
from tezgah_core.sdk.wires import EditWire, FileWire, Site, Wire
from tezgah_hosts_dsh.folders import STATUS_PACKAGE, dsh_home, patch_path, plugin_path, status_folder
from tezgah_hosts_dsh.patch import Row, add_rows, remove_rows

_HERE = Path(__file__).parent
_MANIFEST = {
    "name": STATUS_PACKAGE,
    "version": "1.0.0",
    "private": True,
    "type": "module",
    "exports": {".": "./index.js", "./client": "./client.js", "./package.json": "./package.json"},
    "dsh": {"client": {"platform": "web", "inject": ["@deepseek-ai/dsh-client-ui-conversation"]}},
}


def wires(site: Site) -> list[Wire]:
    """The patch comes last, because dsh does not start while it names a file that is missing."""
    add = partial(add_rows, rows=list(_rows(site)), marker=site.marker)
    return [
        FileWire(plugin_path(site.env), shims.source(site, _HERE / "server.mjs")),
        *(_status_package(status_folder(site.env)) if site.status_line else ()),
        *skill_files(site.kit.skills, dsh_home(site.env) / "skills", shared=True),
        EditWire(patch_path(site.env), add, remove_rows),
    ]


def _status_package(folder: Path) -> Iterator[Wire]:
    yield FileWire(folder / "package.json", f"{json.dumps(_MANIFEST, indent=2)}\n".encode())
    yield FileWire(folder / "index.js", b"// tezgah.mjs serves the line.\nexport function apply() {}\n")
    yield FileWire(folder / "client.js", (_HERE / "page.js").read_bytes())


def _rows(site: Site) -> Iterator[Row]:
    yield {"id": "tezgah", "name": _specifier(plugin_path(site.env))}
    if site.status_line:
        yield {"id": STATUS_PACKAGE, "name": STATUS_PACKAGE}
    for server in site.kit.servers:
        launch = {"command": server.command, "args": list(server.arguments), "env": dict(server.env)}
        config = {"serverName": server.name, "transport": "stdio", **launch}
        yield {"id": f"tezgah-mcp-{server.name}", "name": "@deepseek-ai/dsh-mcp-client", "config": config}


def _specifier(path: Path) -> str:
    """Node reads what it imports as a URL, so a drive letter or one of these marks needs the `file:` form."""
    return path.as_uri() if sys.platform == "win32" or set("#%?\\") & set(str(path)) else str(path)
