"""Whether a host is on this machine, and whether it is wired. Light enough for `tezgah hosts list`."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.places import Places


def record_path(places: Places) -> Path:
    return places.state / "install" / "record.json"


def is_detected(info: HostInfo, env: Environment) -> bool:
    return info.folder(env).is_dir() or shutil.which(info.program, path=env.get("PATH", "")) is not None


def wired_hosts(places: Places) -> frozenset[str]:
    try:
        return frozenset(one["host"] for one in json.loads(record_path(places).read_bytes())["placements"])
    except (OSError, ValueError, LookupError, TypeError):
        return frozenset()
