"""A short session in omp's payloads."""

from __future__ import annotations

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    def step(spec: Spec, name: str, **fields: object) -> Step:
        ctx = {"cwd": str(scene.cwd), "sessionId": scene.session, "hasUI": False}
        return spec, {"event": {"type": name, **fields}, "ctx": ctx}

    def result(failed: bool, **details: object) -> list[Step]:
        content = [{"type": "text", "text": scene.output}]
        return [step(Spec.RECORD, "tool_result", **call, content=content, details=details, isError=failed)]

    call = {"toolName": "bash", "toolCallId": scene.call_id, "input": {"command": scene.command}}
    prompt = step(Spec.ARM, "before_agent_start", prompt=scene.prompt)
    reply = {"role": "assistant", "content": [{"type": "text", "text": scene.reply}], "stopReason": "stop"}
    return Samples(
        start=[step(Spec.ARM, "session_start")],
        prompt=[prompt],
        call=[step(Spec.GATE, "tool_call", **call)],
        passed=result(False),
        failed=result(True, exitCode=1),
        unknown=result(True, timedOut=True),
        stop=[step(Spec.STOP, "session_stop", last_assistant_message=reply, stop_hook_active=False)],
        stop_again=[
            prompt,
            step(Spec.STOP, "session_stop", last_assistant_message=reply, stop_hook_active=True),
        ],
        redraw=[step(Spec.RENDER, "redraw", width=120)],
    )
