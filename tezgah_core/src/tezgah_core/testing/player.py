"""Plays an agent's part in a host's own payloads. The conformance kit, the doctor and the demo use it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from tezgah_core.runtime.dispatch import Request, dispatch
from tezgah_core.runtime.plugins import PluginError, Plugins
from tezgah_core.sdk.host import HostInfo
from tezgah_core.sdk.native import Environment, Spec
from tezgah_core.sdk.samples import Samples, Scene, Step

Send = Callable[[Spec, bytes], str]
"""Delivers one payload to a hook, and returns what the hook printed."""


@frozen
class Answer:
    """The replies to one moment that were not the host's silent one."""

    replies: tuple[str, ...] = ()

    @property
    def silent(self) -> bool:
        return not self.replies

    @property
    def fields(self) -> list[tuple[str, object]]:
        """Every value in the replies, with the key that it stands under. Plain text has no key."""
        return [pair for reply in self.replies for pair in _fields(reply)]

    @property
    def text(self) -> str:
        """The longest string: the contract, or the reason for a refusal or a block."""
        return max((value for _, value in self.fields if isinstance(value, str)), key=len, default="")

    def says(self, words: str) -> bool:
        return any(isinstance(value, str) and words in value for _, value in self.fields)


class Player:
    """One session in `cwd`. It runs no command: `finish` says how the last `call` ended.

    `scratch` is an empty folder for files that the payloads name, such as a transcript.
    """

    def __init__(self, host: HostInfo, send: Send, cwd: Path, scratch: Path, session: str = "story") -> None:
        if host.samples is None:
            raise PluginError(f"host {host.name} gives no `samples` in `describe`, so it cannot be played.")
        self._host, self._samples, self._send = host, host.samples, send
        self._scene = Scene(session, cwd, scratch, "call-0", "true")
        self._calls = 0

    def start(self) -> Answer:
        return self._play(self._with().start)

    def prompt(self, text: str) -> Answer:
        return self._play(self._with(prompt=text).prompt)

    def call(self, command: str) -> Answer:
        self._calls += 1
        return self._play(self._with(call_id=f"call-{self._calls}", command=command).call)

    def finish(self, ending: Literal["passed", "failed", "unknown"], output: str = "") -> Answer:
        return self._play(getattr(self._with(output=output), ending))

    def stop(self, reply: str) -> Answer:
        return self._play(self._with(reply=reply).stop)

    def stop_again(self, reason: str, reply: str) -> Answer:
        """After a block with `reason`. Only the answer to the new reply counts."""
        return self._play(self._with(prompt=reason, reply=reply).stop_again, Spec.STOP)

    def redraw(self) -> Answer:
        return self._play(self._with().redraw)

    def _with(self, **scene: str) -> Samples:
        self._scene = evolve(self._scene, **scene)  # type: ignore[arg-type]
        return self._samples(self._scene)

    def _play(self, steps: Sequence[Step], only: Spec | None = None) -> Answer:
        replies = [(spec, self._send(spec, json.dumps(payload).encode()).strip()) for spec, payload in steps]
        heard = ((self._host.verbs.get(spec), reply) for spec, reply in replies if only in (None, spec))
        return Answer(tuple(reply for verb, reply in heard if reply and not (verb and reply == verb.silent)))


def in_process(plugins: Plugins, host: str, cwd: Path, env: Environment) -> Send:
    """The dispatch that every hook goes through, with no process or worker in between."""

    def send(spec: Spec, payload: bytes) -> str:
        return dispatch(plugins, Request(host, spec, payload, cwd, env, os.urandom(12).hex()))

    return send


def _fields(reply: str) -> Iterator[tuple[str, object]]:
    try:
        yield from _leaves("", json.loads(reply))
    except ValueError:
        yield "", reply


def _leaves(key: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(name, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value
