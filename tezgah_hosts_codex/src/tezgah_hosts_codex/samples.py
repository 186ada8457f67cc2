"""A short session in Codex's payloads."""

from __future__ import annotations

import json

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    common = {"session_id": scene.session, "cwd": str(scene.cwd), "transcript_path": None}
    call = {"tool_name": "Bash", "tool_input": {"command": scene.command}, "tool_use_id": scene.call_id}

    def step(spec: Spec, event: str, **fields: object) -> list[Step]:
        return [(spec, {**common, "hook_event_name": event, **fields})]

    def result(code: int | None) -> list[Step]:
        item = {"id": scene.call_id, "exit_code": code, "aggregated_output": scene.output}
        row = json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})
        transcript = scene.scratch / f"rollout-{code}.jsonl"
        with transcript.open("a", encoding="utf-8") as rows:
            rows.write("" if code is None else f"{row}\n")
        return step(
            Spec.RECORD, "PostToolUse", **call, tool_response=scene.output, transcript_path=str(transcript)
        )

    return Samples(
        start=step(Spec.ARM, "SessionStart", source="startup"),
        prompt=step(Spec.ARM, "UserPromptSubmit", prompt=scene.prompt),
        call=step(Spec.GATE, "PreToolUse", **call),
        passed=result(0),
        failed=result(1),
        unknown=result(None),
        stop=step(Spec.STOP, "Stop", last_assistant_message=scene.reply, stop_hook_active=False),
        stop_again=step(Spec.STOP, "Stop", last_assistant_message=scene.reply, stop_hook_active=True),
        redraw=[(Spec.RENDER, common)],
    )
