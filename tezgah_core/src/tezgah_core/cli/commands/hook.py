"""Answer one hook of a host: payload on stdin, reply on stdout."""

from __future__ import annotations

import click

from tezgah_core.cli.entry import run_hook
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.native import Spec


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="HOST SPEC")
def command(words: tuple[str, ...]) -> None:
    """Answer one hook of a host: its native payload on stdin, its native reply on stdout.

    SPEC is arm, gate, record, stop or render. It never exits 2, which hosts read as a refusal.

    \b
    Example:
      tezgah hook claude gate < payload.json
    """
    if len(words) != 2 or words[1] not in set(Spec):
        raise TezgahError(f"expected `tezgah hook HOST SPEC`, where SPEC is one of: {', '.join(Spec)}.")
    run_hook(*words)
