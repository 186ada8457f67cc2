"""The JavaScript client, under both runtimes, against a stand-in worker and launcher that can misbehave."""

import json
import socketserver
import threading
from pathlib import Path

import pytest

from tests.support.programs import need
from tezgah_core.runtime import protocol
from tezgah_core.runtime.address import worker_address
from tezgah_core.runtime.launcher import javascript_client, launcher_path
from tezgah_core.runtime.plugins import installed

pytestmark = pytest.mark.real

FROM_LAUNCHER = {"from": "launcher"}


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        while request := protocol.read_request(self.rfile):
            self.server.requests.append(request)
            if (pieces := self.server.answer(request[1])) is None:
                return
            for piece in pieces:
                self.wfile.write(piece)


class Client:
    def __init__(self, machine, runtime):
        self.machine, self.runtime = machine, runtime
        self.address = Path(worker_address(str(machine.places.state)))
        self.launcher = launcher_path(machine.places)
        self.servers = []
        self.launch(f"printf %s \"$TEZGAH_REQUEST\" > ~/request; echo '{json.dumps(FROM_LAUNCHER)}'")

    def launch(self, script):
        self.machine.write(self.launcher, f"#!/bin/sh\n{script}\n").chmod(0o700)

    def serve(self, answer):
        """`answer` turns a payload into the pieces to send, or None to hang up."""
        self.address.parent.mkdir(0o700, parents=True, exist_ok=True)
        server = socketserver.ThreadingUnixStreamServer(str(self.address), Handler)
        server.answer, server.requests, server.connections, server.daemon_threads = answer, [], 0, True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.servers.append(server)
        return server

    def evaluate(self, expression, deadline="10_000", **env):
        source = javascript_client(self.machine.places, self.machine.env, installed().host("omp").info)
        source = source.replace("DEADLINE_MS = 10_000", f"DEADLINE_MS = {deadline}")
        script = self.machine.write("ask.mjs", f"{source}\nconsole.log(JSON.stringify({expression}));")
        done = self.machine.run(self.runtime, script, env=env)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)


@pytest.fixture(params=["node", "bun"])
def client(machine, request):
    made = Client(machine, need(request.param))
    yield made
    for server in made.servers:
        server.shutdown()
        server.socket.close()
    made.address.unlink(missing_ok=True)


def echo(payload):
    return [protocol.frame(payload.decode())]


def test_calls_share_a_connection_and_carry_the_environment(client):
    worker = client.serve(echo)
    asked = '[await askTezgah("gate", {n: "ş"}), await askTezgah("stop", {n: 2})]'
    assert client.evaluate(asked, NOTE="a=ğ") == [{"n": "ş"}, {"n": 2}]
    (first, _), (second, _) = worker.requests
    assert (worker.connections, first[0], second[0]) == (1, "omp gate", "omp stop")
    assert first[1] != second[1]
    assert first[2] == str(client.machine.repo)
    assert "NOTE=a=ğ" in first


def test_calls_at_once_get_their_own_answers(client):
    client.serve(echo)
    asked = 'await Promise.all([...Array(5).keys()].map((n) => askTezgah("gate", {n})))'
    assert client.evaluate(asked) == [{"n": n} for n in range(5)]


def test_a_reply_may_arrive_in_any_pieces(client):
    client.serve(lambda payload: [bytes([byte]) for byte in echo(payload)[0]])
    assert client.evaluate('await askTezgah("gate", {n: "ş🙂".repeat(300)})') == {"n": "ş🙂" * 300}


@pytest.mark.parametrize(
    "answer",
    [None, [protocol.DECLINED], [b"nonsense\n"], [], [b"99\n{"]],
    ids=["dies", "declines", "babbles", "hangs", "hangs halfway"],
)
def test_the_launcher_answers_the_same_request_when_the_worker_does_not(client, answer):
    worker = client.serve(lambda payload: answer)
    assert client.evaluate('await askTezgah("gate", {})', deadline=1000) == FROM_LAUNCHER
    assert (client.machine.home / "request").read_text() == worker.requests[0][0][1]


def test_a_socket_is_not_used_when_switched_off_or_open_to_others(client):
    worker = client.serve(echo)
    assert client.evaluate('await askTezgah("gate", {})', TEZGAH_WORKER="0") == FROM_LAUNCHER
    client.address.parent.chmod(0o777)
    assert client.evaluate('await askTezgah("gate", {})') == FROM_LAUNCHER
    assert not worker.requests


@pytest.mark.parametrize("script", [None, "exit 3", "echo not json", "exec sleep 60"])
def test_with_no_answer_at_all_the_call_proceeds_and_the_user_is_told_once(client, script):
    client.launch(script) if script else client.launcher.unlink()
    first, second = client.evaluate(
        '[await askTezgah("gate", {}), await askTezgah("gate", {})]', deadline=200
    )
    assert list(first) == ["notice"]
    assert "tezgah install" in first["notice"]
    assert second == {}
