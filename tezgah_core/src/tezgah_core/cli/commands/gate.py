"""Ask the gate about a command, without running it."""

from __future__ import annotations

import shlex
import sys

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say, warn
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.gate.decision import decide
from tezgah_core.runtime.harness import PAYLOAD_LIMIT
from tezgah_core.sdk.actions import RunShell
from tezgah_core.sdk.effects import UNKNOWN, Effect, Remove, Run, Status
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.events import Session, ToolCall
from tezgah_core.shell.reader import read_call

_LINE_LIMIT = 300


@click.group("gate")
def command() -> None:
    """Ask the gate about a command, without running it.

    \b
    Example:
      tezgah gate check 'git push --force'
    """


@command.command()
@click.argument("text", metavar="COMMAND")
@json_option
def check(text: str, as_json: bool) -> None:
    """Show the verdict on a shell command, the rule, and what the reader saw. Nothing runs or is recorded.

    A COMMAND of - is read from standard input. The exit code is 0 whatever the verdict.

    \b
    Example:
      tezgah gate check 'git commit --no-verify -m wip'
    """
    if text == "-":
        text = sys.stdin.buffer.read(PAYLOAD_LIMIT + 1).decode("utf-8-sig", "replace")
    if len(text) > PAYLOAD_LIMIT:
        raise TezgahError("the command is over 16 MiB, which is more than tezgah reads.")
    visit = here.visit(dry=True)
    call = ToolCall(Session(visit.origin.session, visit.cwd), "check", "shell", (RunShell(text),))
    reading = read_call(call, visit.env)
    verdict = decide(visit, call, reading)
    seen = [excerpt(_worded(effect), _LINE_LIMIT).replace(UNKNOWN, "…") for effect in reading.effects]
    checkpoint = verdict.decision != "deny" and not reading.read_only
    if as_json:
        facts = {"read_only": reading.read_only, "complete": reading.complete, "checkpoint": checkpoint}
        answer = {"verdict": verdict.decision, "rule": verdict.rule or None, "reason": verdict.reason}
        print_json({**answer, **facts, "guarded": visit.scope.governed, "effects": seen})
    else:
        say(f"{verdict.decision}{', after a checkpoint' if checkpoint and verdict.passes else ''}")
        say("\n".join(filter(None, (verdict.reason, "The reader saw:", *(f"  {line}" for line in seen)))))
        if not reading.complete:
            say("  a part that it could not read")
    if not visit.scope.governed:
        visit.notices.append(
            "This folder is unguarded, so no hook would ask. `tezgah roots add .` guards it."
        )
    for notice in dict.fromkeys((*visit.scope.config.problems, *visit.notices)):
        warn(notice)


def _worded(effect: Effect) -> str:
    if isinstance(effect, Run):
        status = "" if effect.status is Status.OWN else f"exit status {effect.status}"
        through = effect.wrappers and f"through {', '.join(effect.wrappers)}"
        details = "; ".join(filter(None, (f"in {effect.cwd}", through or "", status)))
        return f"run     {shlex.join((effect.program, *effect.arguments))}  ({details})"
    if isinstance(effect, Remove):
        if effect.moved_to:
            return f"move    {effect.path} to {effect.moved_to}"
        return f"remove  {effect.path}{' and all below it' if effect.recursive else ''}"
    return f"write   {effect.path}"
