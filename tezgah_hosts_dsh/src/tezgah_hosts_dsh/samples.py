"""A short session in dsh's payloads."""

from __future__ import annotations

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    agent = {
        "agent": {"id": scene.session, "session": {"header": {"id": scene.session, "cwd": str(scene.cwd)}}}
    }

    def inbox(**source: str) -> Step:
        message = {"role": "user", "content": [{"type": "text", "text": scene.prompt}], "source": source}
        return Spec.ARM, {"messages": [message], "turn": 1, **agent}

    def result(code: int | None) -> list[Step]:
        value = {"kind": "foreground", "exitCode": code, "timedOut": code is None}
        shown = {"isError": False, "content": [{"type": "text", "text": scene.output}], "value": value}
        return [(Spec.RECORD, {"exec": call, "result": shown})]

    call = {"callId": scene.call_id, "name": "bash", "arguments": {"command": scene.command}, **agent}
    said = {"data": {"turn": 1, "message": {"content": [{"type": "text", "text": scene.reply}]}}}
    stop: Step = Spec.STOP, {"turn": 1, "lastAssistantEventFromSession": said, **agent}
    return Samples(
        start=[(Spec.ARM, {"source": "startup", **agent})],
        prompt=[inbox(kind="user")],
        call=[(Spec.GATE, call)],
        passed=result(0),
        failed=result(1),
        unknown=result(None),
        stop=[stop],
        stop_again=[inbox(kind="plugin", plugin="tezgah"), stop],
        redraw=[(Spec.RENDER, {"type": "redraw", **agent})],
    )
