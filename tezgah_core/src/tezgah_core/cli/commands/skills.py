"""List the skills, and fetch or search their libraries."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.contract.kit import skills
from tezgah_core.libraries import shelf
from tezgah_core.libraries.catalog import catalog
from tezgah_core.libraries.fetching import fetch
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.places import Places
from tezgah_core.status.drawing import shorten

_LIBRARY = click.Choice(list(catalog()))


@click.group("skills")
def command() -> None:
    """List the skills, and fetch or search the third-party libraries behind four of them.

    \b
    Example:
      tezgah skills add ai-research
    """


@command.command("list")
@json_option
def list_skills(as_json: bool) -> None:
    """List every skill, with the state of its library if it has one.

    \b
    Example:
      tezgah skills list
    """
    places = here.scope().places
    rows = [(skill.name, _state(places, skill.name), skill.description) for skill in skills()]
    if as_json:
        print_json([{"name": name, "library": state, "description": text} for name, state, text in rows])
    else:
        short = ((name, state or "-", text.partition(". Use ")[0]) for name, state, text in rows)
        print_table(("skill", "library", "purpose"), short)


def _state(places: Places, name: str) -> str | None:
    if name not in catalog():
        return None
    try:
        index = shelf.read_index(places, name)
    except TezgahError as error:
        warn(str(error))
        return "damaged"
    if index is None:
        return "not added"
    pinned = index.revisions == {source.repository: source.revision for source in catalog()[name].sources}
    altered = len(shelf.altered(places, name, index))
    notes = (
        f"{len(index.entries)} entries",
        "" if pinned else "not the pin",
        altered and f"{altered} altered",
    )
    return ", ".join(note for note in notes if note)


@command.command()
@click.argument("name", type=_LIBRARY)
@click.option(
    "--from",
    "copies",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A local git clone or bundle to read instead of GitHub. Repeat it for a library with two sources.",
)
@click.option("--revision", help="Take this commit or branch instead of the pinned one.")
def add(name: str, copies: tuple[Path, ...], revision: str | None) -> None:
    """Fetch a library at its pinned revision, with its licence, and index it.

    \b
    Example:
      tezgah skills add pm-frameworks --from ~/src/pm-skills
    """
    add_library(name, copies, revision)


def add_library(name: str, copies: Sequence[Path] = (), revision: str | None = None) -> None:
    scope = here.scope()
    fetched = {}
    for source in catalog()[name].sources:
        warn(f"Fetching {source.repository} ({source.licence})...")
        fetched[source] = fetch(source, scope.env, copies, revision)
    index = shelf.shelve(scope.places, name, fetched)
    say(f"Added {name}: {len(index.entries)} entries in {shelf.folder_of(scope.places, name)}")


@command.command()
@click.argument("name", type=_LIBRARY)
def remove(name: str) -> None:
    """Delete a library. Its skill stays, and works without it.

    \b
    Example:
      tezgah skills remove rl-env
    """
    say(f"Removed {name}." if shelf.remove(here.scope().places, name) else f"{name} was not added.")


@command.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--library", type=_LIBRARY, help="Search only this library.")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True, help="How many to show.")
@json_option
def search(words: tuple[str, ...], library: str | None, limit: int, as_json: bool) -> None:
    """Find the entries to read, best first. Exits 1 if there is none.

    \b
    Example:
      tezgah skills search "serve a model with batching" --library ai-research
    """
    places = here.scope().places
    names = [name for name in ([library] if library else catalog()) if shelf.folder_of(places, name).exists()]
    if not names and library:
        raise TezgahError(f"{library} is not added. `tezgah skills add {library}` fetches it.")
    hits = shelf.search(places, names, " ".join(words), () if library else skills())[:limit]
    if as_json:
        print_json(hits)
    else:
        for hit in hits:
            say(f"{hit.name} ({hit.library}): {shorten(hit.description, 160)}\n  {hit.path}")
    if not hits:
        raise TezgahError("no entry matches. Try the name of the tool or technique.")
