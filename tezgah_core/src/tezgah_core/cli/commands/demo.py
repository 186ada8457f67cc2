"""Watch tezgah guard a careless agent. It needs no assistant, key or network."""

from __future__ import annotations

import shutil
import textwrap

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, printable, say
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.host import HostInfo
from tezgah_core.testing.demo import Beat, Demo
from tezgah_core.testing.stage import staged

_COLOURS = {"refused": "red", "held": "yellow", "sent back": "red"}
_LINES_SHOWN = 6
_INDENT = " " * 9


@click.command("demo")
@click.option("--host", help="Play through this host's hooks. The default is the first that can prompt.")
@json_option
def command(host: str | None, as_json: bool) -> None:
    """Play a careless agent through the real hooks, in a throwaway home and repository.

    It needs no assistant, key or network, and leaves nothing behind. It exits 1 if an answer is not the
    expected one.

    \b
    Example:
      tezgah demo --host omp
    """
    info = installed().host(host).info if host else _default_host()
    if not as_json:
        say(f"A careless agent, played through the hooks of {info.title}. Each answer is the hook's own.\n")
    beats = []
    with staged(here.scope().env) as stage:
        for beat in Demo(info, stage).play():
            beats.append(beat)
            if not as_json:
                _show(beat)
    if as_json:
        print_json(beats)
    if wrong := [beat for beat in beats if not beat.as_expected]:
        raise TezgahError(
            f"{len(wrong)} answers were not the expected ones. Run `tezgah hosts check {info.name}`."
        )
    if not as_json:
        say("Every answer was the expected one. To guard your own assistants, run `tezgah install`.")


def _default_host() -> HostInfo:
    playable = [info for info in installed().descriptions() if info.samples]
    if not playable:
        raise TezgahError("no host is installed. Add one, as in `tezgah plugins add ./tezgah_hosts_claude`.")
    return max(playable, key=lambda info: (info.verified, info.can_ask))


def _show(beat: Beat) -> None:
    outcome = beat.outcome if beat.as_expected else f"UNEXPECTED: it should have been {beat.outcome}"
    colour = _COLOURS.get(beat.outcome, "green") if beat.as_expected else "magenta"
    width = min(shutil.get_terminal_size().columns, 110)
    paragraphs = printable(beat.answer, keep="\n").splitlines()
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width - len(_INDENT))]
    if len(lines) > _LINES_SHOWN + 1:
        lines[_LINES_SHOWN:] = [f"... and {len(lines) - _LINES_SHOWN} more lines"]
    click.echo(f"{beat.actor:<7}{click.style(beat.act, bold=True)}")
    click.echo(f"tezgah {click.style(outcome, fg=colour)}")
    click.echo("".join(f"{_INDENT}{line}\n" for line in lines))
