import json

from tests.real.rig.driver import BaseDriver
from tests.real.rig.steps import Call


class Driver(BaseDriver):
    program = "omp"
    ready = "tezgah ·"
    background_needs_terminal = True

    def configure(self, url):
        model = {"id": "mock", "contextWindow": 200_000, "maxTokens": 4000}
        provider = {"baseUrl": f"{url}/v1", "apiKey": "dummy", "api": "openai-completions", "models": [model]}
        settings = {
            "modelRoles": {"default": "mock/mock"},
            "compaction": {"keepRecentTokens": 50},
            "startup": {"checkUpdate": False, "quiet": True},
        }
        # JSON is YAML too.
        folder = self.machine.home / ".omp/agent"
        self.machine.write(folder / "models.yml", json.dumps({"providers": {"mock": provider}}))
        self.machine.write(folder / "config.yml", json.dumps(settings))
        return {"OMP_SKIP_SETUP": "1"}

    def headless(self, prompt, resume):
        return ["-p", *["-c"] * resume, prompt]

    def interactive(self):
        return []

    def shell(self, step):
        return [Call("bash", {"i": "Running", "command": step.command, "async": step.background})]

    def skill(self, step):
        return [Call("read", {"i": "Reading", "path": f"skill://{step.name}"})]

    def delegate(self, step):
        task = {"name": "Helper", "agent": f"tezgah-{step.role}" if step.role else "task", "task": step.brief}
        return [
            Call("task", {"i": "Delegating", "context": "The shop", "tasks": [task]}),
            Call("hub", {"i": "Waiting", "op": "wait"}),
        ]

    def report(self, step):
        return [Call("yield", {"data": {"report": step.text}})]

    def is_side_request(self, request):
        return "Threshold-triggered maintenance" in request.news
