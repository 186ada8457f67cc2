import json

from tests.real.rig.driver import BaseDriver
from tests.real.rig.steps import Call, Shell

CONFIG = """\
model_provider = "mock"
sandbox_mode = "danger-full-access"
approval_policy = "never"
model_auto_compact_token_limit = 200000
check_for_update_on_startup = false
allow_login_shell = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"

[projects.{repository}]
trust_level = "trusted"
"""


def script(tool, argument):
    """The default model calls its tools from JavaScript."""
    return Call("exec", f"text(await tools.{tool}({json.dumps(argument)}))")


class Driver(BaseDriver):
    program = "codex"
    ready = "Ask Codex"

    def configure(self, url):
        config = CONFIG.format(url=url, repository=json.dumps(str(self.machine.repo)))
        self.machine.write(self.machine.home / ".codex/config.toml", config)
        return {"MOCK_API_KEY": "dummy"}

    def headless(self, prompt, resume):
        # No flag bypasses trust: the hooks run only if the install obtained it.
        return ["exec", *["resume", "--last"] * resume, prompt]

    def interactive(self):
        return ["--no-daemon"]

    def shell(self, step):
        call = script(
            "exec_command", {"cmd": step.command, "yield_time_ms": 250 if step.background else 30_000}
        )
        return [Call("exec", f'// @exec: {{"yield_time_ms": 120000}}\n{call.input}')]

    def skill(self, step):
        return self.shell(Shell(f"cat ~/.codex/skills/*{step.name}/SKILL.md"))

    def listing(self, name, description):
        return f"- {name}: "

    def delegate(self, step):
        task = {"task_name": step.role or "helper", "message": step.brief, "fork_turns": "none"}
        if step.role:
            task["agent_type"] = f"tezgah-{step.role}"
        return [
            Call("spawn_agent", task, "collaboration"),
            Call("wait_agent", {"timeout_ms": 120_000}, "collaboration"),
        ]

    def is_side_request(self, request):
        return "format" in (request.body.get("text") or {}) or "CHECKPOINT COMPACTION" in request.news
