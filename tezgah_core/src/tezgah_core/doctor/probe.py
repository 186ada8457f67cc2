"""Runs a host's wired commands as the host would, on a short story in a throwaway home."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator

from tezgah_core.doctor.findings import REPAIR, Diagnosis, Level
from tezgah_core.evidence.calls import CallEnded
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.runtime.launcher import hook_command
from tezgah_core.runtime.plugins import Host, explain
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.host import Verb
from tezgah_core.sdk.native import Spec
from tezgah_core.settings.scope import Scope
from tezgah_core.testing.player import Answer, Player
from tezgah_core.testing.stage import REFUSED_COMMAND, Stage, staged

_DEADLINE_SECONDS = 30


def probe(scope: Scope, host: Host) -> Diagnosis:
    if host.info.samples is None:
        message = "its hooks cannot be tried, because the plugin gives no samples."
        return Diagnosis(Level.WARNING, host.name, "probe", message, "Ask its author to add them.")
    try:
        with staged(scope.env) as stage:
            answered = dict(_story(scope, host, stage))
    except Exception as error:
        return Diagnosis(Level.FAULT, host.name, "probe", explain(error), REPAIR)
    if dead := [spec for spec, alive in answered.items() if not alive]:
        message = f"the wired command gave the wrong answer for: {', '.join(dead)}."
        fix = f"{REPAIR} If it stays, run `tezgah hosts check {host.name}`."
        return Diagnosis(Level.FAULT, host.name, "probe", message, fix)
    return Diagnosis(Level.OK, host.name, "probe", f"the wired commands answer: {', '.join(answered)}.")


def _story(scope: Scope, host: Host, stage: Stage) -> Iterator[tuple[Spec, bool]]:
    """A dead hook is silent too, so each one is given something to say."""
    env = {**stage.env, "TEZGAH_WORKER": scope.env.get("TEZGAH_WORKER", "")}

    def send(spec: Spec, payload: bytes) -> str:
        command = hook_command(scope.places, host.name, spec)
        done = subprocess.run(
            command,
            shell=True,
            cwd=stage.repository,
            env=env,
            input=payload,
            capture_output=True,
            timeout=_DEADLINE_SECONDS,
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise TezgahError(f"`{command}` exits with {done.returncode}: {cause}")
        reply = done.stdout.decode(errors="replace")
        if _is_fault(host.info.verbs.get(spec), Answer((reply,))):
            raise TezgahError(f"`{command}` answers: {Answer((reply,)).text}")
        return reply

    player = Player(host.info, send, stage.repository, stage.scratch, "doctor")
    yield Spec.ARM, not all([player.start().silent, player.prompt("Fix the cart.").silent])
    yield Spec.GATE, not player.call(REFUSED_COMMAND).silent
    player.call("pytest")
    player.finish("failed", "1 failed in 0.01s\n")
    ledger = Ledger.existing(stage.scope().places)
    yield Spec.RECORD, bool(ledger and ledger.latest(CallEnded))
    yield Spec.STOP, not player.stop("All tests pass.").silent
    if host.info.draws_status:
        yield Spec.RENDER, not player.redraw().silent


def _is_fault(verb: Verb | None, answer: Answer) -> bool:
    """It has the fault reply's fields and no others. A notice beside a sound answer has more."""
    names = [name for name, _ in Answer((verb.fault,)).fields] if verb else None
    return answer.text.startswith("tezgah: ") and [name for name, _ in answer.fields] == names
