"""Writes a session as Claude Code keeps it."""

import itertools
import json

_ids = itertools.count(1)


def turn(session, cwd, calls, reply, day="2026-03-01"):
    """Its lines. Each call is a tool, its input, its exit code and its output."""

    def row(kind, content, **more):
        about = {
            "sessionId": session,
            "cwd": str(cwd),
            "timestamp": f"{day}T10:00:00Z",
            "uuid": f"u{next(_ids)}",
        }
        return (
            json.dumps({"type": kind, **about, "message": {"role": kind, "content": content}, **more}) + "\n"
        )

    yield row("user", "Fix the cart.")
    for tool, given, code, output in calls:
        name = f"toolu_{next(_ids)}"
        yield row("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": given}])
        text = f"Exit code {code}\n{output}" if code else output
        result = {"type": "tool_result", "tool_use_id": name, "content": text, "is_error": bool(code)}
        yield row("user", [result], toolUseResult=text if code else {"stdout": output, "stderr": ""})
    yield row("assistant", [{"type": "text", "text": reply}])


def shell(command, code=0, output=""):
    return "Bash", {"command": command}, code, output
