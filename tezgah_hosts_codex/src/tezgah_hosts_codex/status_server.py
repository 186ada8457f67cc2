"""The MCP server behind Codex's experimental status line. Its one argument is the wired `render` command."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any

URI = "ui://tezgah/line"
TOOL = "line"

# Codex gives a read five seconds.
_DEADLINE_SECONDS = 4
_NO_SUCH_METHOD = {"code": -32601, "message": "Method not found"}
_ENTRY = {"openai/ui": {"entrypoints": [{"type": "statusline", "resourceUri": URI}]}}
_RESULTS: dict[str, object] = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}, "resources": {}},
        "serverInfo": {"name": "tezgah", "version": "1"},
    },
    "ping": {},
    "tools/list": {
        "tools": [{"name": TOOL, "title": "tezgah", "inputSchema": {"type": "object"}, "_meta": _ENTRY}]
    },
    "tools/call": {"content": [{"type": "text", "text": "Run `tezgah status` to read the line."}]},
    "resources/list": {"resources": [{"name": TOOL, "uri": URI, "mimeType": "application/json"}]},
    "resources/templates/list": {"resourceTemplates": []},
}


def serve(command: str) -> None:
    for line in sys.stdin.buffer:
        match json.loads(line):
            case {"id": number, "method": str(method)} as request:
                result = _read(command, request) if method == "resources/read" else _RESULTS.get(method)
                answer = {"error": _NO_SUCH_METHOD} if result is None else {"result": result}
                print(json.dumps({"jsonrpc": "2.0", "id": number, **answer}), flush=True)


def _read(command: str, request: Any) -> object:
    """One invalid answer stops Codex's reader for good, so anything but a tree becomes one."""
    payload = json.dumps(request.get("params")).encode()
    try:
        done = subprocess.run(
            command, shell=True, input=payload, capture_output=True, timeout=_DEADLINE_SECONDS, check=False
        )
        tree = json.loads(done.stdout or "null")
    except (subprocess.TimeoutExpired, ValueError):
        tree = {"systemMessage": "tezgah gave no answer. Run `tezgah doctor`."}
    if tree and "systemMessage" in tree:
        tree = {"type": "text", "children": [tree["systemMessage"]]}
    return {"contents": [{"uri": URI, "mimeType": "application/json", "text": json.dumps(tree)}]}


if __name__ == "__main__":
    serve(sys.argv[1])
