import json

from tests.real.rig.driver import BaseDriver
from tests.real.rig.steps import Call


class Driver(BaseDriver):
    program = "opencode"
    ready = "Ask anything"
    lacks = ("background",)

    def configure(self, url):
        model = {"limit": {"context": 200_000, "output": 4000}}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
            "models": {"mock": model, "gpt-5-mock": model},
        }
        config = {"model": "mock/mock", "provider": {"mock": provider}, "permission": {"*": "allow"}}
        self.machine.write(self.machine.home / ".config/opencode/opencode.json", json.dumps(config))
        offline = dict.fromkeys(("OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE"), "1")
        return {**offline, "npm_config_offline": "true"}

    def headless(self, prompt, resume):
        return ["run", *["-c"] * resume, prompt]

    def interactive(self):
        return []

    def shell(self, step):
        return [Call("bash", {"command": step.command})]

    def skill(self, step):
        return [Call("skill", {"name": step.name})]

    def delegate(self, step):
        kind = f"tezgah-{step.role}" if step.role else "general"
        return [Call("task", {"description": "Help", "prompt": step.brief, "subagent_type": kind})]
