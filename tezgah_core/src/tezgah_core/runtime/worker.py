"""The resident process that keeps the plugins loaded. It holds caches, never truth."""

from __future__ import annotations

import gc
import importlib
import json
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tezgah_core.runtime import protocol
from tezgah_core.runtime.dispatch import Request, dispatch
from tezgah_core.runtime.freshness import Freshness
from tezgah_core.runtime.plugins import installed
from tezgah_core.runtime.spawn import LISTENER
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Spec

IDLE_SECONDS = 30 * 60
_TICK_SECONDS = 1.0
_DRAIN_SECONDS = 30
_SPARE_THREADS = 2


class Worker:
    """Each thread accepts for itself, which saves a hand-over; there is always one that is free."""

    def __init__(self, listener: socket.socket, address: str) -> None:
        self._listener = listener
        self._address = address
        self._identity = self._socket_identity()
        self._freshness = Freshness()
        self._lock = threading.Lock()
        self._free = 0
        self._busy = 0
        self._served = 0
        self._started = self._last_used = time.time()
        self._retired = threading.Event()

    def run(self) -> None:
        self._add_thread()
        while not self._retired.wait(_TICK_SECONDS):
            idle = time.time() - self._last_used > IDLE_SECONDS
            changed = self._freshness.packages_changed() or self._freshness.sources_changed()
            if idle or changed or not self._owns_socket():
                self.retire()
        # Clients that connected just before the socket went are still owed their "declined".
        deadline = time.monotonic() + _DRAIN_SECONDS
        time.sleep(0.05)
        while self._busy and time.monotonic() < deadline:
            time.sleep(0.01)

    def retire(self) -> None:
        if self._owns_socket():
            with suppress(OSError):
                os.unlink(self._address)
        self._retired.set()

    def _socket_identity(self) -> tuple[int, int] | None:
        try:
            found = os.stat(self._address)
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns

    def _owns_socket(self) -> bool:
        return self._identity is not None and self._socket_identity() == self._identity

    def _add_thread(self) -> None:
        self._free += 1
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            with self._lock:
                self._free -= 1
                if not self._free:
                    self._add_thread()
            with suppress(OSError, ValueError), connection, connection.makefile("rb") as stream:
                while self._exchange(connection, protocol.read_request(stream)):
                    pass
            with self._lock:
                if self._free >= _SPARE_THREADS:
                    return
                self._free += 1

    def _exchange(self, connection: socket.socket, received: tuple[list[str], bytes] | None) -> bool:
        if received is None:
            return False
        with self._lock:
            self._busy += 1
        try:
            connection.sendall(self._reply(*received))
        finally:
            with self._lock:
                self._busy -= 1
        return True

    def _reply(self, fields: list[str], payload: bytes) -> bytes:
        target, request, cwd, *variables = fields
        host, _, spec = target.rpartition(" ")
        if host == protocol.CONTROL:
            return protocol.frame(self._control(spec))
        if self._freshness.packages_changed():
            self.retire()
        if self._retired.is_set():
            return protocol.DECLINED
        self._served += 1
        self._last_used = time.time()
        env = dict(variable.partition("=")[::2] for variable in variables)
        try:
            return protocol.frame(
                dispatch(installed(), Request(host, Spec(spec), payload, Path(cwd), env, request))
            )
        except TezgahError:
            return protocol.DECLINED

    def _control(self, order: str) -> str:
        if order == "stop":
            self.retire()
        return json.dumps({"pid": os.getpid(), "started": self._started, "served": self._served})


def main() -> None:
    address = sys.argv[2]
    # A pipe inherited from the host would keep it waiting for the hook that started this process.
    for name in os.listdir("/dev/fd"):
        if int(name) > LISTENER:
            with suppress(OSError):
                os.close(int(name))
    os.chdir("/")
    # Importing the client leaves its bytecode for the launcher, where the installer wrote none.
    importlib.import_module("tezgah_core.runtime.clients.command")
    listener = socket.socket(fileno=LISTENER)
    listener.set_inheritable(False)
    worker = Worker(listener, address)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=worker.retire).start())
    # One session's checkpoint must not hold the interpreter against another's call.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    worker.run()
    os._exit(0)
