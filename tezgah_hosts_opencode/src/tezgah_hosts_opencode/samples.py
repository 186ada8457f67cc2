"""A short session in opencode's payloads."""

from __future__ import annotations

from collections.abc import Mapping

from tezgah_core.sdk.native import Spec
from tezgah_core.sdk.samples import Samples, Scene, Step


def samples(scene: Scene) -> Samples:
    place = {"directory": str(scene.cwd)}

    def hook(spec: Spec, given: Mapping[str, object], **output: object) -> Step:
        return spec, {"input": {"sessionID": scene.session, **given}, "output": output, **place}

    def bus(spec: Spec, name: str, **properties: object) -> Step:
        return spec, {"type": name, "properties": {"sessionID": scene.session, **properties}, **place}

    def result(code: int | None) -> list[Step]:
        return [hook(Spec.RECORD, {**call, "args": arguments}, output=scene.output, metadata={"exit": code})]

    call, arguments = {"tool": "bash", "callID": scene.call_id}, {"command": scene.command}
    prompt = hook(Spec.ARM, {}, parts=[{"type": "text", "text": scene.prompt}])
    reply = hook(Spec.STOP, {}, text=scene.reply)
    return Samples(
        start=[bus(Spec.ARM, "session.created", info={"id": scene.session, **place})],
        prompt=[prompt],
        call=[hook(Spec.GATE, call, args=arguments)],
        passed=result(0),
        failed=result(1),
        unknown=result(None),
        stop=[reply],
        stop_again=[prompt, reply, bus(Spec.STOP, "session.idle")],
        redraw=[bus(Spec.RENDER, "redraw", width=120)],
    )
