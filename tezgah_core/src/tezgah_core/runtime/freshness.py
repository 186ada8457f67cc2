"""Notices that the installed code is no longer the code that this process loaded."""

from __future__ import annotations

import os
import sys
import time


class Freshness:
    def __init__(self) -> None:
        self._began = time.time_ns()
        folders = (path for path in sys.path if path.endswith(("site-packages", "dist-packages")))
        self._folders = {folder: _changed_at(folder) for folder in folders}

    def packages_changed(self) -> bool:
        """Cheap enough for every request: any install, upgrade or removal touches these folders."""
        return any(_changed_at(folder) != then for folder, then in self._folders.items())

    def sources_changed(self) -> bool:
        """An editable install changes in place."""
        files = (
            getattr(module, "__file__", None)
            for name, module in sys.modules.copy().items()
            if "tezgah" in name
        )
        return any(not 0 < _changed_at(file) < self._began for file in files if file)


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0
