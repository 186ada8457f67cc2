"""Measures what an MCP server's tool schemas cost, by starting it and asking."""

from __future__ import annotations

import json
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from attrs import frozen

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.kit import McpServer
from tezgah_core.sdk.native import Environment
from tezgah_core.settings.features import find_program

PROTOCOL = "2025-06-18"
# The first start through npx downloads the server.
WAIT_SECONDS = 120


@frozen
class Schemas:
    """`size` is the bytes of the tool list as compact JSON."""

    server: str
    tools: tuple[str, ...]
    size: int


def measure(server: McpServer, env: Environment, cwd: Path) -> Schemas:
    command = [find_program(env, server.command) or server.command, *server.arguments]
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**env, **server.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        raise TezgahError(f"{server.name} did not start: {error}. Install {server.command}.") from error
    assert process.stdin and process.stdout
    try:
        tools = list(_Client(process.stdin, process.stdout).tools())
    except (OSError, Empty, ValueError, KeyError) as error:
        cause = str(error) or f"silent for {WAIT_SECONDS} seconds"
        raise TezgahError(f"{server.name} gave no tool list ({cause}). Try `{' '.join(command)}`.") from error
    finally:
        _end(process)
    size = len(json.dumps(tools, separators=(",", ":"), ensure_ascii=False).encode())
    return Schemas(server.name, tuple(tool["name"] for tool in tools), size)


def _end(process: subprocess.Popen[bytes]) -> None:
    """A server leaves when its input closes, which also reaches one that npx started."""
    try:
        if process.stdin:
            process.stdin.close()
        process.wait(5)
    except (OSError, subprocess.TimeoutExpired):
        process.kill()
        process.wait()


class _Client:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._sent = 0
        threading.Thread(target=self._listen, args=(replies,), daemon=True).start()

    def tools(self) -> Iterator[dict[str, Any]]:
        client = {"name": "tezgah", "version": "1"}
        self._ask("initialize", {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})
        page = self._ask("tools/list", {})
        yield from page["tools"]
        while cursor := page.get("nextCursor"):
            page = self._ask("tools/list", {"cursor": cursor})
            yield from page["tools"]

    def _ask(self, method: str, parameters: dict[str, object]) -> Any:
        self._sent += 1
        self._send({"id": self._sent, "method": method, "params": parameters})
        while line := self._lines.get(timeout=WAIT_SECONDS):
            reply = json.loads(line) if line.startswith(b"{") else {}
            if reply.get("id") == self._sent and "method" not in reply:
                if "error" in reply:
                    raise ValueError(reply["error"])
                return reply["result"]
        raise ValueError("it exited")

    def _send(self, message: dict[str, object]) -> None:
        self._requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._requests.flush()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies:
            for line in replies:
                self._lines.put(line)
        self._lines.put(b"")
