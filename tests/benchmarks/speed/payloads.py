"""Each host's payloads for the timed moments. No two calls are alike, so no cache can answer for them."""

import itertools

_numbers = itertools.count(1)
_READS = (
    'grep -rn "total_{0}" src | head -20',
    "ls -la src/module_{0}",
    "git log --oneline -{0}",
    "sed -n '1,{0}p' src/cart.py",
    "find . -name 'test_{0}*.py' -not -path './node_modules/*'",
)
PROMPT = "The cart total is off by one cent when a coupon applies. Find out why and fix it."


def number():
    return next(_numbers)


def read_only_command():
    count = number()
    return _READS[count % len(_READS)].format(count)


class ClaudeStyle:
    start_event, prompt_event = "SessionStart", "UserPromptSubmit"
    gate_event, record_event = "PreToolUse", "PostToolUse"

    def __init__(self, host, cwd, session=None):
        self.host, self.cwd, self.session = host, str(cwd), session or host

    def event(self, name, **fields):
        return {"session_id": self.session, "cwd": self.cwd, "hook_event_name": name, **fields}

    def start(self):
        return type(self)(self.host, self.cwd, f"new-{number()}").event(self.start_event, source="startup")

    def prompt(self):
        return self.event(self.prompt_event, prompt=PROMPT)

    def call(self, tool, **arguments):
        return self.event(self.gate_event, tool_name=tool, tool_input=arguments, tool_use_id=f"t{number()}")

    def shell(self, command):
        return self.call("Bash", command=command)

    def result(self, call, output="src/cart.py\n"):
        response = {"stdout": output, "stderr": ""} if self.host == "claude" else output
        return {**call, "hook_event_name": self.record_event, "tool_response": response}

    def stop(self):
        return self.event("Stop", last_assistant_message="I changed it; it is not verified.")

    def redraw(self):
        return self.event("Status", model={"display_name": "Model"}, context_window={"used_percentage": 12})


class Cursor(ClaudeStyle):
    start_event, prompt_event = "sessionStart", "beforeSubmitPrompt"
    gate_event, record_event = "preToolUse", "postToolUse"

    def event(self, name, **fields):
        common = {"conversation_id": self.session, "workspace_roots": [self.cwd], "cursor_version": "1"}
        return super().event(name, generation_id="g", **common, **fields)

    def shell(self, command):
        return self.call("Shell", command=command, cwd=self.cwd)

    def result(self, call, output=""):
        return {**call, "hook_event_name": self.record_event, "tool_output": '{"output": "", "exitCode": 0}'}
