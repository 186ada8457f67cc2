"""A model on loopback that plays a script."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import evolve

from tests.real.rig import dialects
from tests.real.rig.exchanges import Exchange, Request, Run
from tests.real.rig.steps import Delegate, Say

SIDE_REPLY = "A summary of the work so far."
"""The answer to every request that is no turn of a conversation: titles and summaries."""


class ScriptedModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, driver):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []
        self._driver = driver
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        self.load(())
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def load(self, script):
        """Replaces the script, and returns the `Run` that fills as it is played."""
        with self._lock:
            self._lanes = {}
            self._run = Run()
            self._queue(None, script)
            return self._run

    def answer(self, request):
        number = f"{next(self._numbers):04}"
        if not request.offers_tools or self._driver.is_side_request(request):
            return Say(SIDE_REPLY), number
        with self._lock:
            lane = next((brief for brief in self._lanes if brief and brief in request.prompts), None)
            waiting, run = self._lanes[lane], self._run
            step, move = waiting.pop(0) if waiting else (None, Say("The script is over."))
            run.exchanges.append(Exchange(request, lane, step))
        if move.before:
            try:
                move.before(run)
            except Exception as error:
                self.faults.append(error)
        return move, number

    def close(self):
        self.shutdown()
        self.server_close()

    def _queue(self, lane, script):
        self._lanes[lane] = []
        for step in script:
            first, *rest = self._driver.moves(step, in_subagent=lane is not None)
            first = evolve(first, before=step.before or first.before, tokens=step.tokens)
            self._lanes[lane] += [(step, move) for move in (first, *rest)]
            if isinstance(step, Delegate):
                self._queue(step.brief, step.script)


class _Handler(BaseHTTPRequestHandler):
    """It is also the hosts' proxy, and forwards nothing, so that no request of theirs leaves the machine."""

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.path.startswith("/") and self.path.endswith("/models"):
            self._send("application/json", json.dumps({"data": [{"id": "mock", "object": "model"}]}))
        else:
            self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        speak = next((speak for ending, speak in dialects.BY_PATH.items() if path.endswith(ending)), None)
        if not (speak and path.startswith("/")):
            return self.send_error(404)
        request = Request(json.loads(body))
        return self._send(*speak(*self.server.answer(request), request.body))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
