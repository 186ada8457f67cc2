"""Show or set the level of the minimal-code rule."""

from __future__ import annotations

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, say
from tezgah_core.contract.slash import describe_style, set_style
from tezgah_core.settings.features import Availability, feature_state
from tezgah_core.settings.profile import PONY_LEVELS, read_profile


@click.command("pony")
@click.argument("level", required=False, type=click.Choice((*PONY_LEVELS, "off")))
@json_option
def command(level: str | None, as_json: bool) -> None:
    """Show or set the level of the minimal-code rule.

    `lite` builds what was asked and mentions a simpler way. `full`, the default, reuses before it writes.
    `ultra` deletes before it adds. Open sessions hear of a change at their next prompt.

    \b
    Example:
      tezgah pony ultra
    """
    if level:
        set_style(here.scope(), "ponytail", level)
    scope = here.scope()
    if as_json:
        print_json({"level": read_profile(scope).pony, "on": feature_state(scope, "pony") is Availability.ON})
    else:
        say(describe_style(scope, "ponytail"))
