"""Name the cheapest tier of subagent that can do a brief."""

from __future__ import annotations

import click

from tezgah_core.advisors.prices import findings, refresh_prices, stored_prices
from tezgah_core.advisors.route import route, table
from tezgah_core.cli import here
from tezgah_core.cli.asking import paid_text
from tezgah_core.cli.output import json_option, print_json, say
from tezgah_core.sdk.codec import unstructure


@click.command("route")
@click.argument("brief", required=False, callback=paid_text)
@click.option("--phase", type=click.Choice(list(table().phases)), help="Decides when there is no judge.")
@click.option("--refresh", is_flag=True, help="Fetch OpenRouter's prices for the model table.")
@click.option(
    "--check", is_flag=True, help="Exit 1 if a model vanished or was repriced, or the table is old."
)
@json_option
def command(brief: str | None, phase: str | None, refresh: bool, check: bool, as_json: bool) -> None:
    """Name the cheapest tier of subagent that can do BRIEF.

    An enabled judge is sent the brief, redacted, unless it touches secrets, security or stored data.

    \b
    Example:
      tezgah route "Rename total to subtotal in cart.py" --phase mechanical
    """
    if (brief is None) != (refresh or check):
        raise click.UsageError("Give a brief, or else --refresh or --check.")
    scope = here.scope()
    if brief:
        chosen = route(scope, brief, phase)
        if as_json:
            print_json({**unstructure(chosen), "models": table().tiers[chosen.tier].models})
        else:
            say(f"agent: {chosen.agent}\ntier: {chosen.tier}\nwhy: {chosen.why}")
        return
    prices = refresh_prices(scope) if refresh else stored_prices(scope)
    problems = findings(prices)
    if as_json:
        print_json({**unstructure(prices), "flags": problems})
    else:
        say("\n".join(problems) or f"The model table holds, as of {prices.checked}.")
    raise SystemExit(int(check and bool(problems)))
