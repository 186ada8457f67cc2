from tests.real.rig.driver import BaseDriver
from tests.real.rig.steps import Call, Shell


class Driver(BaseDriver):
    program = "dsh"
    lacks = ("resume", "roles")

    def configure(self, url):
        return {"DEEPSEEK_BASE_URL": f"{url}/v1", "DEEPSEEK_API_KEY": "dummy", "DSH_TELEMETRY_DISABLED": "1"}

    def headless(self, prompt, resume):
        return ["--profile", "headless", prompt]

    def shell(self, step):
        given = {"command": step.command, "description": "Run", "run_in_background": step.background}
        return [Call("bash", given)]

    def skill(self, step):
        return [Call("skill", {"name": step.name})]

    def delegate(self, step):
        return [Call("subagent", {"description": "Help", "prompt": step.brief, "run_in_background": False})]

    def job_ended(self):
        return [Call("job_output", {"job_id": "bash-1", "wait": True})]

    def is_side_request(self, request):
        return "acting as a compaction engine" in request.news

    def compact(self, stage, last):
        patch = "[{id: compaction-basic, config: {retainTokens: 50}}]"
        options = ["--patch", self.machine.write(self.machine.home / "compact.yml", patch)]
        return stage.play([Shell("seq 500"), Shell("echo two", tokens=990_000), last], options=options)
