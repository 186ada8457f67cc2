"""Find the page of the manual that answers a question."""

from __future__ import annotations

import click

from tezgah_core.advisors.manual import find_pages, load_index
from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say
from tezgah_core.sdk.codec import unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import read_text


@click.command("docs")
@click.argument("question", nargs=-1)
@click.option("--read", is_flag=True, help="Print the best page.")
@json_option
def command(question: tuple[str, ...], read: bool, as_json: bool) -> None:
    """Find the page of the manual that answers QUESTION, in English or Turkish. With none, list every page.

    It works offline. If a judge is enabled and no page's entry has every word, the question is sent to it.

    \b
    Example:
      tezgah docs --read why was my command denied
    """
    if read and not question:
        raise click.UsageError("--read needs a question or a page's name.")
    pages = find_pages(here.scope(), " ".join(question)) if question else load_index().pages
    if as_json:
        texts = ({"text": read_text(page.file)} if read else {} for page in pages)
        print_json(
            [
                {**unstructure(page), "file": page.file, **text}
                for page, text in zip(pages, texts, strict=True)
            ]
        )
    elif pages and read:
        say(read_text(pages[0].file))
    elif pages:
        print_table(("page", "title", "file"), ((page.file.stem, page.title, page.file) for page in pages))
    if not pages:
        raise TezgahError("no page answers that. `tezgah docs` lists them all.")
