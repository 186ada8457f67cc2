"""A real HTTP server on loopback that plays a provider."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tezgah_core.settings.config import update_config

KEY = "plain-key-of-no-known-shape"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.body = json.loads(raw or "null")
        self.server.requests.append(self)
        self.server.behave(self)

    do_GET = do_POST

    def send(self, content, status=200, length=None, **headers):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": length or len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def say(self, text, finish="stop"):
        choice = {"message": {"content": text}, "finish_reason": finish}
        self.send(
            {"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7, "cost": 0.002}}
        )

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`behave` answers each request. `closing` lets a slow answer end with the test."""

    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1/chat/completions"
        self.key = KEY
        self.requests = []
        self.closing = threading.Event()
        self.behave = lambda request: request.say("An answer.")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """A client that gave up is what several tests are about."""


@pytest.fixture
def serve():
    servers = []
    yield lambda: servers.append(Server()) or servers[-1]
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def openrouter(machine, serve):
    server = serve()
    machine.env.update(OPENROUTER_API_KEY=KEY, TEZGAH_OPENROUTER_URL=server.url)
    update_config(machine.places, providers=["openrouter"])
    return server


@pytest.fixture
def typesafe(machine, serve):
    """Set `decide` to a function from a question's id and body to its answer."""
    server = serve()
    machine.env.update(TYPESAFE_API_KEY=KEY, TEZGAH_TYPESAFE_URL=server.url)
    update_config(machine.places, providers=["typesafe"])

    def behave(request):
        answers = {}
        for name, question in request.body["questions"].items():
            answers[name] = {"type": question["type"], question["type"]: server.decide(name, question)}
        request.send({"model": "jev-1", "answers": answers, "usage": {"input_tokens": 1000}})

    server.behave = behave
    return server
