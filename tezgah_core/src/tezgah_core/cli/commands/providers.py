"""Choose which models and assistants tezgah may send text to."""

from __future__ import annotations

import click

from tezgah_core.advisors import consent
from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say
from tezgah_core.settings.features import Endpoint


@click.group("providers")
def command() -> None:
    """Choose which models and assistants tezgah may send text to. A key in the environment is not consent.

    \b
    Example:
      tezgah providers enable openrouter
    """


@command.command("list")
@json_option
def list_providers(as_json: bool) -> None:
    """Show each provider, whether it is enabled, and whether its key or program was found.

    \b
    Example:
      tezgah providers list
    """
    offers = consent.offers(here.scope())
    if as_json:
        print_json(offers)
    else:
        rows = ((row.name, _yes(row.enabled), _yes(row.found), row.needs, row.sends_to) for row in offers)
        print_table(("provider", "enabled", "found", "needs", "sends to"), rows)


def _yes(answer: bool) -> str:
    return "yes" if answer else "no"


@command.command()
@click.argument("name")
@click.option("--url", help="An OpenAI-compatible address, such as http://localhost:11434/v1.")
@click.option("--model", default="", help="The model to ask at that address.")
@click.option(
    "--key-variable", default="", metavar="NAME", help="The variable that holds its key, if it needs one."
)
@json_option
def enable(name: str, url: str | None, model: str, key_variable: str, as_json: bool) -> None:
    """Let consult, codegen and the judge send text to a provider, or to an assistant's command line.

    \b
    Example:
      tezgah providers enable local --url http://localhost:11434/v1 --model qwen3
    """
    if (model or key_variable) and not url:
        raise click.UsageError("--model and --key-variable go with --url.")
    offer = consent.enable(here.scope(), name, Endpoint(url, model, key_variable) if url else None)
    if as_json:
        print_json(offer)
    else:
        missing = "" if offer.found else f" It still needs {offer.needs}."
        say(f"Enabled {offer.name}: text may now go to {offer.sends_to}.{missing}")


@command.command()
@click.argument("name")
@json_option
def disable(name: str, as_json: bool) -> None:
    """Send nothing more to a provider.

    \b
    Example:
      tezgah providers disable openrouter
    """
    name = consent.disable(here.scope(), name)
    if as_json:
        print_json({"name": name, "enabled": False})
    else:
        say(f"Disabled {name}.")
