"""Every captured payload of every host gets a valid reply, the same with and without the worker."""

import json
import shutil

import pytest

from tezgah_core.runtime.launcher import launcher_path
from tezgah_core.sdk.native import Spec

CLAUDE_KEYS = {"hookSpecificOutput", "systemMessage", "decision", "reason"}
REPLY_KEYS = {
    "claude": CLAUDE_KEYS,
    "codex": CLAUDE_KEYS,
    "cursor": {"permission", "user_message", "agent_message", "additional_context", "followup_message"},
    "omp": {"message", "additionalContext", "block", "confirm", "decision", "reason", "notice"},
    "opencode": {"system", "parts", "additionalContext", "block", "decision", "reason", "notice"},
    "dsh": {"messages", "additionalContexts", "kind", "decision", "reason", "notice"},
}
SPECIFIC_KEYS = {"hookEventName", "additionalContext", "permissionDecision", "permissionDecisionReason"}


def replay(host, env):
    """Through the launcher that the host is really wired to, from an empty state."""
    machine, replies = host.machine, {}
    assert machine.tezgah("install", "--hosts", host.host.name, "--yes", env=env).returncode == 0
    for name in host.names():
        command = (launcher_path(machine.places), host.host.name, host.spec(name))
        done = machine.run(*command, stdin=json.dumps(host.payload(name)), env=env)
        assert (done.returncode, done.stderr) == (0, ""), name
        replies[name] = done.stdout
    used_worker = machine.tezgah("worker", "status", "--json").stdout
    assert machine.tezgah("uninstall", "--yes").returncode == 0
    machine.stop_worker()
    shutil.rmtree(machine.places.state)
    return replies, json.loads(used_worker)["running"]


@pytest.mark.parametrize("name", REPLY_KEYS)
def test_captured_payloads_replay_alike_with_and_without_the_worker(captured, name):
    host = captured(name)
    alone, ran_worker = replay(host, {"TEZGAH_WORKER": "0"})
    assert not ran_worker
    served, ran_worker = replay(host, {})
    assert ran_worker
    for payload in alone:
        assert served[payload] == alone[payload], payload
    assert any("tezgah contract" in reply for reply in alone.values())
    for payload, reply in alone.items():
        assert "hook was skipped" not in reply, payload
        if host.spec(payload) is Spec.RENDER:
            assert "tezgah" in reply
        elif reply or name == "cursor":
            assert json.loads(reply).keys() <= REPLY_KEYS[name], payload
            if specific := json.loads(reply).get("hookSpecificOutput"):
                assert specific.keys() <= SPECIFIC_KEYS
                assert specific["hookEventName"] == host.payload(payload)["hook_event_name"]
                assert specific.get("permissionDecision") != "allow"
