import json

from tests.real.rig.driver import BaseDriver
from tests.real.rig.steps import Call, Say, Shell

_PERMISSIONS = ("--allowedTools", "Bash,Edit,Write,Skill", "--permission-mode", "manual")


class Driver(BaseDriver):
    program = "claude"
    ready = "❯"

    def configure(self, url):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(self.machine.repo): {"hasTrustDialogAccepted": True}},
        }
        self.machine.write(self.machine.home / ".claude.json", json.dumps(state))
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def headless(self, prompt, resume):
        return [*_PERMISSIONS, "-p", *["-c"] * resume, prompt]

    def interactive(self):
        return _PERMISSIONS

    def shell(self, step):
        return [Call("Bash", {"command": step.command, "run_in_background": step.background})]

    def skill(self, step):
        return [Call("Skill", {"skill": f"tezgah:{step.name}"})]

    def delegate(self, step):
        kind = f"tezgah:{step.role}" if step.role else "general-purpose"
        task = {
            "description": "Help",
            "prompt": step.brief,
            "subagent_type": kind,
            "run_in_background": False,
        }
        return [Call("Agent", task)]

    def is_side_request(self, request):
        return "create a detailed summary" in request.news

    def compact(self, stage, last):
        stage.play([Shell("echo one"), Say("I looked.")])
        stage.play([], "/compact", resume=True)
        return stage.play([last], "Go on.", resume=True)
