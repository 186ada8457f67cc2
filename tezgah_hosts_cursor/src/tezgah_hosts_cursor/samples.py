"""A short session in Cursor's payloads."""

from __future__ import annotations

import json

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    common = {"conversation_id": scene.session, "generation_id": "g", "workspace_roots": [str(scene.cwd)]}
    call = {"tool_name": "Shell", "tool_input": {"command": scene.command}, "tool_use_id": scene.call_id}

    def step(spec: Spec, event: str, **fields: object) -> list[Step]:
        return [(spec, {**common, "hook_event_name": event, **fields})]

    def exited(code: int) -> list[Step]:
        output = json.dumps({"output": scene.output, "exitCode": code})
        return step(Spec.RECORD, "postToolUse", **call, tool_output=output)

    prompt = step(Spec.ARM, "beforeSubmitPrompt", prompt=scene.prompt)
    reply = step(Spec.STOP, "afterAgentResponse", text=scene.reply)
    return Samples(
        start=step(Spec.ARM, "sessionStart"),
        prompt=prompt,
        call=step(Spec.GATE, "preToolUse", **call),
        passed=exited(0),
        failed=exited(1),
        unknown=step(
            Spec.RECORD, "postToolUseFailure", **call, error_message=scene.output, failure_type="timeout"
        ),
        stop=[*reply, *step(Spec.STOP, "stop", status="completed", loop_count=0)],
        stop_again=[*prompt, *reply, *step(Spec.STOP, "stop", status="completed", loop_count=1)],
        redraw=[(Spec.RENDER, {"session_id": scene.session, "cwd": str(scene.cwd)})],
    )
