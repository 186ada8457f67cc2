"""Runs requests to models from ordinary code."""

from __future__ import annotations

import asyncio
import signal
import sys
import threading
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tezgah_core.sdk.errors import TezgahError

T = TypeVar("T")

_THREADS = 64


class StoppedError(TezgahError):
    exit_code = 130


def wait_for(work: Awaitable[T]) -> T:
    """Ctrl-C, a closed terminal and a plain `kill` each cancel the work, which then ends its children."""

    async def cancellable() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
        # The default has a few threads for each core, and each waiting child holds one.
        loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                loop.add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(cancellable())
    except (asyncio.CancelledError, KeyboardInterrupt):
        raise StoppedError("interrupted.") from None
