"""Show or stop the resident worker."""

from __future__ import annotations

import time

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say
from tezgah_core.runtime.control import stop_worker, worker_state
from tezgah_core.sdk.codec import unstructure


@click.group("worker")
def command() -> None:
    """Show or stop the resident worker. The next hook starts one by itself.

    \b
    Example:
      tezgah worker status
    """


@command.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether the worker is running.

    \b
    Example:
      tezgah worker status --json
    """
    state = worker_state(here.scope().places)
    if as_json:
        print_json({"running": state is not None, **(unstructure(state) or {})})
    elif state:
        say(
            f"running: pid {state.pid}, up {time.time() - state.started:.0f} s, {state.served} hooks answered"
        )
    else:
        say("not running; the next hook starts it")


@command.command()
def stop() -> None:
    """Stop the worker once it has finished the calls that it began.

    \b
    Example:
      tezgah worker stop
    """
    state = stop_worker(here.scope().places)
    say(f"stopped: pid {state.pid}" if state else "not running")
