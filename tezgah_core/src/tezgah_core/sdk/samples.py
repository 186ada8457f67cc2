"""A short session in a host's own payloads. The conformance kit and `tezgah doctor` play it to the host."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen

from tezgah_core.sdk.native import Spec


@frozen
class Scene:
    """What the payloads must say. `scratch` is an empty folder for any file that one of them names."""

    session: str
    cwd: Path
    scratch: Path
    call_id: str
    command: str
    output: str = ""
    prompt: str = "Fix the cart."
    reply: str = "Done."


Step = tuple[Spec, Mapping[str, object]]
"""A payload, and the spec that its event is wired to."""


@frozen
class Samples:
    """Each moment is the payloads that the host sends for it, in order; most take one.

    `call` asks to run `command` in the shell. Three moments then show `output` from that call: `passed`
    with exit 0, `failed` with exit 1, and `unknown` with no exit status, as after a timeout. `stop` ends
    the turn with `reply`. `stop_again` is all that follows a block whose reason was `prompt`, up to the
    same reply once more. `redraw` is empty for a host with no status line.
    """

    start: Sequence[Step]
    prompt: Sequence[Step]
    call: Sequence[Step]
    passed: Sequence[Step]
    failed: Sequence[Step]
    unknown: Sequence[Step]
    stop: Sequence[Step]
    stop_again: Sequence[Step]
    redraw: Sequence[Step] = ()
