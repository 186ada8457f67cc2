"""Claude Code's payloads, and its wired commands, for tests of what lies behind any command host."""

import itertools
import json

_ids = itertools.count(1)


def payload(machine, event, session="s1", **fields):
    return {"session_id": session, "cwd": str(machine.repo), "hook_event_name": event, **fields}


def before(machine, command, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"toolu_{next(_ids)}"}
    return payload(machine, "PreToolUse", **call, **fields)


def after(call, output=""):
    return {**call, "hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}


def install(machine, **options):
    done = machine.tezgah("install", "--hosts", "claude", "--yes", **options)
    assert done.returncode == 0, done.stderr


def wired_command(machine, event):
    hooks = json.loads((machine.home / ".claude/skills/tezgah/hooks/hooks.json").read_text())["hooks"]
    return hooks[event][0]["hooks"][0]["command"]


def send(machine, sent, event=None, **options):
    """Runs the wired command as the host does, and returns the reply as a dict."""
    command = wired_command(machine, event or sent["hook_event_name"])
    text = sent if isinstance(sent, str) else json.dumps(sent)
    done = machine.run("/bin/sh", "-c", command, stdin=text, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def decision(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")
