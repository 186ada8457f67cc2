"""Whether a host is on this machine."""

from __future__ import annotations

import shutil

from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment


def is_detected(info: HostInfo, env: Environment) -> bool:
    return info.folder(env).is_dir() or shutil.which(info.program, path=env.get("PATH", "")) is not None
