"""Starts the worker. The starter binds the socket, so twenty hooks at once still make one worker."""

from __future__ import annotations

import _socket
import fcntl
import os
import sys
from contextlib import suppress
from pathlib import Path

from tezgah_core.runtime.address import make_private

LISTENER = 3
"""The descriptor on which the worker finds its socket."""

# Nothing else is inherited, so the worker holds no API key.
_INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TMPDIR", "TZ")
# Without these, glibc keeps the memory of every large payload, once for each thread.
_FRUGAL = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "262144", "MALLOC_TRIM_THRESHOLD_": "1048576"}
_BOOT = "import site,sys; site.addsitedir(sys.argv[1]); import tezgah_core.runtime.worker as w; w.main()"


def start_worker(address: str, *, replace: bool = False) -> None:
    """Does nothing if one is listening. With `replace`, that one loses its socket and exits when it wakes."""
    make_private(os.path.dirname(address))
    with open(f"{address}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not replace and _listening(address):
            return
        with suppress(FileNotFoundError):
            os.unlink(address)
        listener = _socket.socket(_socket.AF_UNIX)
        try:
            listener.bind(address)
            listener.listen(128)
            _spawn(address, listener.fileno())
        except OSError:
            with suppress(FileNotFoundError):
                os.unlink(address)
            raise
        finally:
            listener.close()


def _listening(address: str) -> bool:
    probe = _socket.socket(_socket.AF_UNIX)
    probe.settimeout(1)
    try:
        return probe.connect_ex(address) == 0
    finally:
        probe.close()


def _spawn(address: str, listener: int) -> None:
    packages = str(Path(__file__).parents[2])
    os.posix_spawn(
        sys.executable,
        [sys.executable, "-I", "-X", "utf8", "-c", _BOOT, packages, address],
        {**{name: os.environ[name] for name in _INHERITED if name in os.environ}, **_FRUGAL},
        file_actions=[
            (os.POSIX_SPAWN_DUP2, listener, LISTENER),
            *((os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)),
        ],
        setsid=True,
    )
