"""A short session in Claude Code's payloads."""

from __future__ import annotations

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    common = {"session_id": scene.session, "cwd": str(scene.cwd)}
    call = {"tool_name": "Bash", "tool_input": {"command": scene.command}, "tool_use_id": scene.call_id}

    def step(spec: Spec, event: str, **fields: object) -> list[Step]:
        return [(spec, {**common, "hook_event_name": event, **fields})]

    def result(interrupted: bool) -> list[Step]:
        response = {"stdout": scene.output, "stderr": "", "interrupted": interrupted}
        return step(Spec.RECORD, "PostToolUse", **call, tool_response=response)

    return Samples(
        start=step(Spec.ARM, "SessionStart", source="startup"),
        prompt=step(Spec.ARM, "UserPromptSubmit", prompt=scene.prompt),
        call=step(Spec.GATE, "PreToolUse", **call),
        passed=result(interrupted=False),
        failed=step(Spec.RECORD, "PostToolUseFailure", **call, error=f"Exit code 1\n{scene.output}"),
        unknown=result(interrupted=True),
        stop=step(Spec.STOP, "Stop", last_assistant_message=scene.reply, stop_hook_active=False),
        stop_again=step(Spec.STOP, "Stop", last_assistant_message=scene.reply, stop_hook_active=True),
        redraw=[(Spec.RENDER, common)],
    )
