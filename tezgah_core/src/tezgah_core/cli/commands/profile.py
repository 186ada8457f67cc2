"""Show or choose how much of the contract applies."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say
from tezgah_core.settings.config import update_config
from tezgah_core.settings.profile import PROFILES, read_profile

_MEANINGS = {
    "full": "the whole contract, with skills and subagents",
    "guard": "the gate, checkpoints and the evidence Stop; no style rules, skills or subagents",
}


@click.command("profile")
@click.argument("name", required=False, type=click.Choice(PROFILES))
@click.option("--language", metavar="NAME", help="The reply language, such as tr. `any` follows the user's.")
@json_option
def command(name: str | None, language: str | None, as_json: bool) -> None:
    """Show or choose how much of the contract applies.

    `full` is the default. `guard` keeps the gate, checkpoints and the evidence Stop, without style rules,
    shape blocks, skills or subagents.

    \b
    Example:
      tezgah profile guard
    """
    places = here.scope().places
    if language is not None:
        update_config(places, reply_language=None if language.lower() in ("", "any") else language)
    if name:
        update_config(places, profile=name)
    profile = read_profile(here.scope())
    if as_json:
        print_json(profile)
    else:
        say(f"{profile.profile}: {_MEANINGS[profile.profile]}")
        say(f"reply language: {profile.language_name or 'the one that the user writes in'}")
    if name:
        from tezgah_core.cli.wiring import rewire

        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            rewire()
