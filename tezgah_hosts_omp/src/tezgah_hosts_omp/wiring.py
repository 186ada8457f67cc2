"""The files that omp loads."""

from __future__ import annotations

from pathlib import Path

from tezgah_core.sdk import shims
from tezgah_core.sdk.wires import FileWire, Site, Wire
from tezgah_hosts_omp.folders import extension_path


def wires(site: Site) -> list[Wire]:
    shim = shims.source(site, Path(__file__).with_name("extension.mjs"), statusLine=site.status_line)
    return [FileWire(extension_path(site.env), shim)]
