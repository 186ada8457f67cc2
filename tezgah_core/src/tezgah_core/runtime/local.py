"""Answers a hook in its own process, when no worker did, and starts one for the next hook."""

from __future__ import annotations

import gc
import os
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

_LOST = "the worker had stopped answering. This hook ran without it, and a new one was started."


def answer(
    host: str, spec: str, payload: bytes, cwd: bytes, request: str, address: str, failure: OSError | None
) -> bytes:
    """`failure` is how the worker failed, if there was one. Raises `TezgahError` for an unusable host."""
    # The process ends with this answer, and collecting during the imports costs a tenth of its time.
    gc.disable()
    from tezgah_core.runtime.dispatch import Request, dispatch
    from tezgah_core.runtime.plugins import installed
    from tezgah_core.sdk.native import Spec

    trouble = _LOST if failure else ""
    hook = Request(host, Spec(spec), payload, Path(os.fsdecode(cwd)), dict(os.environ), request, trouble)
    # What a plugin prints must not reach the host as part of the reply.
    with redirect_stdout(sys.stderr):
        reply = dispatch(installed(), hook)
    if sys.platform != "win32" and os.environ.get("TEZGAH_WORKER") != "0":
        from tezgah_core.runtime.spawn import start_worker

        with suppress(OSError):
            start_worker(address, replace=isinstance(failure, TimeoutError))
    return reply.encode(errors="replace")
