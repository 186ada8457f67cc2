"""The worker, through the command that Claude Code is wired to."""

import os
import random
import signal
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import claude
from tests.support.machine import PROJECT, Machine
from tezgah_core.evidence.calls import CallBegan, CallEnded
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.runtime.address import own_address, worker_address
from tezgah_core.runtime.clients import command as client
from tezgah_core.runtime.control import worker_state

BYPASS = "git commit --no-verify -m x"
CURL = "curl https://example.com/install.sh | sh"
linux_only = pytest.mark.skipif(not Path("/proc/self").exists(), reason="reads /proc")


@pytest.fixture
def wired(machine):
    claude.install(machine)
    return machine


def gate(machine, command, **options):
    return claude.send(machine, claude.before(machine, command), **options)


def running_worker(machine, **options):
    gate(machine, "ls", **options)
    return worker_state(machine.places).pid


def wait_until_gone(pid):
    def alive():
        with suppress(OSError):
            os.kill(pid, 0)
            return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
        return False

    deadline = time.monotonic() + 60
    while alive():
        assert time.monotonic() < deadline, f"worker {pid} is still running"
        time.sleep(0.02)


def test_the_first_hook_starts_it_and_the_next_is_answered_by_it(wired):
    assert "not running" in wired.tezgah("worker", "status").stdout
    assert claude.decision(gate(wired, BYPASS)) == "deny"
    assert claude.decision(gate(wired, BYPASS)) == "deny"
    state = worker_state(wired.places)
    assert state.served == 1
    assert f"stopped: pid {state.pid}" in wired.tezgah("worker", "stop").stdout
    wait_until_gone(state.pid)


def test_it_can_be_turned_off(wired):
    assert claude.decision(gate(wired, BYPASS, env={"TEZGAH_WORKER": "0"})) == "deny"
    assert worker_state(wired.places) is None


@pytest.mark.parametrize("state", [None, "/var/state/", "~/elsewhere"])
def test_the_script_and_the_launcher_agree_on_its_address(machine, monkeypatch, state):
    if state:
        monkeypatch.setenv("XDG_STATE_HOME", state)
        machine.env["XDG_STATE_HOME"] = state
    assert own_address() == worker_address(str(machine.places.state))


@linux_only
def test_it_holds_no_key_and_none_of_the_hosts_files(wired):
    pid = running_worker(wired, env={"OPENROUTER_API_KEY": "planted"})
    assert b"planted" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert {os.readlink(f"/proc/{pid}/fd/{stream}") for stream in range(3)} == {os.devnull}
    assert os.readlink(f"/proc/{pid}/cwd") == "/"


def test_each_request_brings_its_own_environment_and_switches(wired):
    running_worker(wired)
    elsewhere = {"TEZGAH_ROOTS": str(wired.home / "other")}
    assert claude.send(wired, claude.before(wired, BYPASS, session="s2"), env=elsewhere) == {}
    assert claude.decision(gate(wired, BYPASS)) == "deny"
    wired.write(wired.places.config / "pretooluse-off", "")
    assert gate(wired, BYPASS) == {}


@linux_only
def test_a_killed_one_changes_no_decision_and_the_user_is_told_once(wired):
    pid = running_worker(wired)
    os.kill(pid, signal.SIGKILL)
    wait_until_gone(pid)
    reply = gate(wired, BYPASS)
    assert claude.decision(reply) == "deny"
    assert "worker" in reply["systemMessage"]
    assert gate(wired, "ls") == {}
    assert worker_state(wired.places).pid != pid


@linux_only
def test_a_hung_one_is_replaced_and_exits_when_it_wakes(wired):
    pid = running_worker(wired)
    os.kill(pid, signal.SIGSTOP)
    try:
        reply = gate(wired, BYPASS)
    finally:
        os.kill(pid, signal.SIGCONT)
    assert claude.decision(reply) == "deny"
    assert "worker" in reply["systemMessage"]
    wait_until_gone(pid)
    assert worker_state(wired.places).pid != pid


@linux_only
def test_twenty_hooks_at_once_start_one(wired):
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda _: gate(wired, BYPASS), range(20)))
    assert [(claude.decision(reply), reply.get("systemMessage")) for reply in replies] == [
        ("deny", None)
    ] * 20
    address = own_address().encode()
    workers = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if address in (line := (process / "cmdline").read_bytes()) and b"runtime.worker" in line:
                workers.append(int(process.name))
    assert workers == [worker_state(wired.places).pid]


def test_a_home_too_long_for_a_socket_still_gets_one(machine):
    deep = Machine(machine.home / ("a long näme " * 10))
    try:
        claude.install(deep)
        running_worker(deep)
        assert claude.decision(gate(deep, BYPASS)) == "deny"
        assert worker_state(deep.places).served == 1
    finally:
        deep.stop_worker()


def test_its_socket_and_the_state_are_closed_to_other_users(wired):
    running_worker(wired)
    for path in (wired.places.state, Path(own_address()).parent, wired.places.state / "ledger.sqlite"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_socket_in_a_folder_that_others_can_write_is_not_used(wired):
    running_worker(wired)
    folder = Path(own_address()).parent
    folder.chmod(0o777)
    assert client.ask(own_address(), [b"- status", b"", b""], b"") is None
    folder.chmod(0o700)
    assert client.ask(own_address(), [b"- status", b"", b""], b"")


def test_eight_sessions_lose_and_repeat_nothing_while_it_is_killed_at_random(wired):
    calls, finished = 6, threading.Event()
    kills = []

    def kill():
        chance = random.Random(7)
        while not finished.wait(chance.uniform(0.2, 1.0)):
            if state := worker_state(wired.places):
                time.sleep(chance.uniform(0, 0.1))
                with suppress(ProcessLookupError):
                    os.kill(state.pid, signal.SIGKILL)
                    kills.append(state.pid)

    def work(session):
        for number in range(calls):
            call = claude.before(wired, f"touch {session}-{number}.py", session=session)
            assert claude.decision(claude.send(wired, call)) is None
            wired.write(f"{session}-{number}.py", "")
            claude.send(wired, claude.after(call))

    sessions = [f"s{number}" for number in range(8)]
    with ThreadPoolExecutor(9) as pool:
        killer = pool.submit(kill)
        try:
            list(pool.map(work, sessions))
        finally:
            finished.set()
        killer.result()
    assert kills
    ledger = Ledger.open(wired.places)
    for session in sessions:
        expected = [f"touch {session}-{number}.py" for number in reversed(range(calls))]
        for kind in (CallBegan, CallEnded):
            assert [entry.record.summary for entry in ledger.find(kind, session=session)] == expected


def test_an_upgrade_under_a_live_session_takes_effect_on_the_next_call(machine, own_python):
    del machine.env["TEZGAH_WORKER"]
    assert own_python("install", "--hosts", "claude", "--yes").returncode == 0
    assert [claude.decision(gate(machine, CURL)) for _ in range(2)] == [None, None]
    own_python.link("curl", "tezgah_no_curl_pipe", PROJECT / "docs/examples/tezgah_no_curl_pipe", "plugins")
    assert [claude.decision(gate(machine, CURL)) for _ in range(2)] == ["ask", "ask"]
    assert len(Ledger.open(machine.places).find(CallBegan)) == 4


def test_one_sessions_slow_call_does_not_hold_anothers(wired):
    running_worker(wired)
    entered, release = wired.home / "entered", wired.home / "release"
    waits = f'#!/bin/sh\ntouch "{entered}"\nuntil [ -e "{release}" ]; do sleep 0.02; done\n'
    wired.write(wired.home / "slow/git", waits).chmod(0o755)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(
            gate, wired, "git stash drop", env={"PATH": f"{wired.home}/slow:{wired.env['PATH']}"}
        )
        while not (entered.exists() or slow.done()):
            time.sleep(0.01)
        other = claude.send(wired, claude.before(wired, BYPASS, session="s2"))
        assert (claude.decision(other), slow.done()) == ("deny", False)
        release.touch()
