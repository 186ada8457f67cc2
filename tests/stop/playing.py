"""Plays a case of `cases/` through Claude Code's hooks. No command of a case is ever run."""

import itertools
import json
from pathlib import Path

from tests.support import claude
from tezgah_core.runtime.dispatch import Request, dispatch
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.native import Spec

CASES = Path(__file__).with_name("cases")
_serial = itertools.count(1)


def load(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


def add_origin(machine):
    origin = machine.home / "origin.git"
    machine.git("init", "-q", "--bare", origin)
    machine.git("remote", "add", "origin", origin)
    machine.git("push", "-q", "-u", "origin", "main")


def in_process(machine):
    def send(spec, payload):
        sent = json.dumps(payload).encode()
        request = Request("claude", Spec(spec), sent, machine.repo, machine.env, f"r{next(_serial)}")
        return dispatch(installed(), request)

    return send


def by_command(machine):
    return lambda spec, payload: machine.hook("claude", spec, payload)


def play(machine, case, send):
    """The Stop hook's reply."""
    if any("git push" in step.get("run", "") for step in case["steps"]):
        add_origin(machine)
    send("arm", claude.payload(machine, "UserPromptSubmit", prompt="Go on."))
    for step in case["steps"]:
        call = _edit(machine, step["edit"]) if "edit" in step else claude.before(machine, step["run"])
        send("gate", call)
        _take_effect(machine, step, call)
        send("record", _result(call, step))
    stop = claude.payload(machine, "Stop", last_assistant_message=case["reply"], stop_hook_active=False)
    return json.loads(send("stop", stop) or "{}")


def _edit(machine, name):
    written = {"file_path": str(machine.repo / name), "content": f"edit {next(_serial)}\n"}
    return {**claude.before(machine, ""), "tool_name": "Write", "tool_input": written}


def _take_effect(machine, step, call):
    if "edit" in step:
        machine.write(step["edit"], call["tool_input"]["content"])
    for name in step.get("changes", ()):
        machine.write(name, f"change {next(_serial)}\n")
    if step.get("commits"):
        machine.git("add", "-A")
        machine.git("commit", "-qm", "Work", "--allow-empty")
    if "git push" in step.get("run", "") and step["exit"] == 0:
        machine.git("push", "-q")


def _result(call, step):
    if step.get("exit"):
        error = f"Exit code {step['exit']}\n{step['output']}"
        return {**call, "hook_event_name": "PostToolUseFailure", "error": error}
    return claude.after(call, step.get("output", ""))
