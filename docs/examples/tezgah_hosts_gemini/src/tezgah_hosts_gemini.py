"""tezgah for Gemini CLI, as docs/plugins.md builds it."""

import re
from pathlib import Path
from typing import Any

from tezgah_core.sdk import command_hooks as hooks
from tezgah_core.sdk import hookimpl
from tezgah_core.sdk.actions import Action, EditFile, Opaque, ReadFile, RunShell, WriteFile
from tezgah_core.sdk.events import Ending, Outcome, SessionEnd, ToolCall, ToolResult, TurnEnd
from tezgah_core.sdk.harness import Harness
from tezgah_core.sdk.host import Guard, HostInfo, Verb, folder
from tezgah_core.sdk.native import Environment, Payload, Reply, Spec
from tezgah_core.sdk.samples import Samples, Scene, Step
from tezgah_core.sdk.verdicts import Context
from tezgah_core.sdk.wires import JsonItemWire, Site, Wire

TEZGAH_SDK = 1

EVENTS = {
    "SessionStart": Spec.ARM,
    "BeforeAgent": Spec.ARM,
    "BeforeTool": Spec.GATE,
    "AfterTool": Spec.RECORD,
    "AfterAgent": Spec.STOP,
    "SessionEnd": Spec.RECORD,
}
ENDED = re.compile(r"^(?:Exit Code: (\d+)|Signal: \S+)$", re.MULTILINE)


def action(tool: str, arguments: Any) -> Action:
    match tool, arguments:
        case "run_shell_command", {"command": str(command)}:
            return RunShell(command, Path(arguments["dir_path"]) if arguments.get("dir_path") else None)
        case "write_file", {"file_path": str(path), "content": str(content)}:
            return WriteFile(Path(path), content)
        case "replace", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            return EditFile(Path(path), old, new)
        case "read_file", {"file_path": str(path)}:
            return ReadFile(Path(path))
    return Opaque()


def call(payload: Payload) -> ToolCall:
    """Gemini sends no call id, so a result is matched to its call by what it asked for."""
    use = payload.read(hooks.ToolUse)
    return ToolCall(hooks.session_of(payload), "", use.tool_name, (action(use.tool_name, use.tool_input),))


def outcome(tool: str, response: dict[str, Any]) -> Outcome:
    text = hooks.result_text(response.get("llmContent"))
    if tool != "run_shell_command":
        return Outcome(Ending.FAILED if response.get("error") else Ending.OK)
    # Exit 0 is not spelled out. A command that was cancelled or sent to the background has no "Output:".
    if not text.startswith(("Output: ", "<untrusted_context>\nOutput: ")) or response.get("error"):
        return Outcome(Ending.UNKNOWN, output=text)
    code = [*ENDED.findall(text)][-1:] or ["0"]
    return Outcome.exited(int(code[0]) if code[0] else None, text.partition("Output: ")[2])


def refusal(reason: str, notice: str) -> Reply:
    return Reply.json({"decision": "deny", "reason": reason} | ({"systemMessage": notice} if notice else {}))


@hookimpl
def arm(payload: Payload, harness: Harness) -> Reply:
    event = hooks.event_name(payload, EVENTS, "SessionStart")
    arming = hooks.arming(payload, "UserPromptSubmit" if event == "BeforeAgent" else event)
    return hooks.context_reply(event, harness.arm(arming)) if arming else Reply.silent()


@hookimpl
def gate(payload: Payload, harness: Harness) -> Reply:
    verdict = harness.gate(call(payload))
    if verdict.passes:
        return hooks.context_reply("BeforeTool", Context(notice=verdict.notice))
    return refusal(verdict.reason, verdict.notice)


@hookimpl
def record(payload: Payload, harness: Harness) -> Reply:
    if hooks.event_name(payload, EVENTS, "AfterTool") == "SessionEnd":
        harness.record(SessionEnd(hooks.session_of(payload)))
        return Reply.silent()
    asked = call(payload)
    told = harness.record(ToolResult(asked, outcome(asked.tool, payload.data["tool_response"])))
    return hooks.context_reply("AfterTool", told)


@hookimpl
def stop(payload: Payload, harness: Harness) -> Reply:
    reply, continued = payload.data["prompt_response"], bool(payload.data.get("stop_hook_active"))
    verdict = harness.stop(TurnEnd(hooks.session_of(payload), reply, continued))
    if verdict.blocks:
        return refusal(verdict.reason, verdict.notice)
    return hooks.context_reply("AfterAgent", Context(notice=verdict.notice))


def settings(env: Environment) -> Path:
    return folder(env, "GEMINI_CLI_HOME", "") / ".gemini" / "settings.json"


@hookimpl
def wiring(site: Site) -> list[Wire]:
    def group(spec: Spec) -> dict[str, object]:
        return {"hooks": [{"type": "command", "command": site.commands[spec], "timeout": 30_000}]}

    path = settings(site.env)
    return [JsonItemWire(path, ("hooks", event), group(spec), site.marker) for event, spec in EVENTS.items()]


def samples(scene: Scene) -> Samples:
    def step(event: str, **fields: object) -> list[Step]:
        common = {"hook_event_name": event, "session_id": scene.session, "cwd": str(scene.cwd)}
        return [(EVENTS[event], common | fields)]

    use = {"tool_name": "run_shell_command", "tool_input": {"command": scene.command}}
    prompt = step("BeforeAgent", prompt=scene.prompt)
    return Samples(
        start=step("SessionStart", source="startup"),
        prompt=prompt,
        call=step("BeforeTool", **use),
        passed=step("AfterTool", **use, tool_response={"llmContent": f"Output: {scene.output}"}),
        failed=step(
            "AfterTool", **use, tool_response={"llmContent": f"Output: {scene.output}\nExit Code: 1"}
        ),
        unknown=step("AfterTool", **use, tool_response={"llmContent": "Command was automatically cancelled"}),
        stop=step("AfterAgent", prompt_response=scene.reply),
        stop_again=prompt + step("AfterAgent", prompt_response=scene.reply, stop_hook_active=True),
    )


@hookimpl
def describe() -> HostInfo:
    support = {Spec.ARM: "start, prompt", Spec.GATE: "deny", Spec.RECORD: "exit codes", Spec.STOP: "blocks"}
    return HostInfo(
        name="gemini",
        title="Gemini CLI",
        program="gemini",
        folder=lambda env: settings(env).parent,
        verbs={spec: Verb(words, fault=hooks.FAULT) for spec, words in support.items()},
        guards=lambda env: [Guard(settings(env), ("hooks", "hooksConfig"))],
        limits=("It cannot ask, and has no status line.",),
        verified=True,
        samples=samples,
    )
