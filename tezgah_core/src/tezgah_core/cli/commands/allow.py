"""Let one refused call run, or list the calls that wait."""

from __future__ import annotations

import sys

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.evidence.refusals import held_calls
from tezgah_core.gate.grants import find_refusal, grant
from tezgah_core.sdk.errors import TezgahError


@click.command("allow")
@click.argument("code", required=False)
@json_option
def command(code: str | None, as_json: bool) -> None:
    """Let one refused call run: that exact call, in its session and directory, once, within ten minutes.

    It needs a terminal, so that no agent can run it. With no CODE, it lists the calls that wait.

    \b
    Example:
      tezgah allow 3fa9c1
    """
    ledger = Ledger.existing(here.scope().places) or Ledger.in_memory()
    if code is None:
        _list_waiting(ledger, as_json)
        return
    refused = find_refusal(ledger, code.strip())
    if refused is None:
        raise TezgahError(f"no refused call has the code {code}. `tezgah allow` lists those that wait.")
    if not sys.stdin.isatty():
        raise TezgahError(
            f"a grant needs a terminal. Run this in one, or type `allow {code}` as your prompt."
        )
    grant(ledger, refused)
    if as_json:
        print_json({"code": refused.record.code, "call": refused.record.summary})
    else:
        say(f"Granted once, for ten minutes: {refused.record.summary}\nTell the agent to try it again.")


def _list_waiting(ledger: Ledger, as_json: bool) -> None:
    header = ("code", "host", "worktree", "call")
    rows = [
        (held.record.code, held.origin.host, held.origin.worktree, held.record.summary)
        for held in held_calls(ledger, None)
    ]
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    elif rows:
        print_table(header, rows)
    else:
        say("No call waits for you.")
