"""The tutorial's host inside the real Gemini CLI, against a scripted model on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.machine import PROJECT
from tests.support.programs import TOOL_PATH, need
from tezgah_core.evidence.calls import CallEnded
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.stop.verdict import HEADER

pytestmark = pytest.mark.real

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
CLAIM = {"text": "All tests pass."}


class Handler(BaseHTTPRequestHandler):
    """Speaks as much of the Gemini API as one headless turn needs."""

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if ":streamGenerateContent" not in self.path:
            return self.send_error(404)
        self.server.heard.append(json.dumps(request["contents"]))
        part = self.server.script.pop(0) if self.server.script else {"text": "The script is over."}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        return self.wfile.write(f"data: {json.dumps({'candidates': [candidate]})}\n\n".encode())


def shell(command):
    return {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}


@pytest.fixture
def play(machine, own_python):
    gemini = need("gemini")
    own_python.link("gemini", "tezgah_hosts_gemini", PROJECT / "docs/examples/tezgah_hosts_gemini/src")
    machine.write(machine.home / ".gemini/settings.json", json.dumps(SETTINGS))
    assert own_python("install", "--hosts", "gemini", "--yes").returncode == 0
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}"
        env = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, "PYTHONDONTWRITEBYTECODE": "1"}
        env["PATH"] = f"{machine.env['PATH'].partition(':')[0]}:{TOOL_PATH}:{machine.env['PATH']}"

        def run(*script):
            model.script, model.heard = list(script), []
            done = machine.run(gemini, "--yolo", "-m", "gemini-2.5-flash", "-p", "Fix the cart.", env=env)
            assert done.returncode == 0, done.stderr
            assert not model.script, done.stdout + done.stderr
            return model.heard

        yield run
        model.shutdown()


def test_the_four_verbs_work_in_the_real_program(machine, play):
    heard = play(
        shell("git commit --no-verify --allow-empty -m skipped"),
        shell("sed -i s/1/0/ src/cart.py"),
        shell("pytest -q"),
        CLAIM,
        shell("sed -i s/0/2/ src/cart.py"),
        shell("pytest -q"),
        CLAIM,
    )
    assert "tezgah" in heard[0].replace(str(machine.home), "").replace(str(PROJECT), "")
    assert machine.git("log", "--format=%s") == "Start"
    results = Ledger.open(machine.places).find(CallEnded)
    assert [one.record.exit_code for one in reversed(results)] == [0, 1, 0, 0]
    assert all(one.record.began for one in results)
    assert [request.count(HEADER) for request in heard] == [0, 0, 0, 0, 1, 1, 1]
    assert len(play(shell("sed -i s/2/3/ src/cart.py"), CLAIM, CLAIM)) == 3
