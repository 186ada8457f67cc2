"""Write a session's receipt for a reviewer: files, checks, claims and refusals."""

from __future__ import annotations

import json
from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, warn
from tezgah_core.reports.log import find_session
from tezgah_core.reports.pages import as_html, as_markdown
from tezgah_core.reports.receipt import Receipt, make_receipt
from tezgah_core.sdk.codec import unstructure
from tezgah_core.sdk.errors import TezgahError
from tezgah_core.settings.files import write_atomically


def _as_json(receipt: Receipt) -> str:
    return json.dumps({"ok": not receipt.problems, **unstructure(receipt)}, indent=2) + "\n"


_FORMATS = {"md": as_markdown, "html": as_html, "json": _as_json}


@click.command("report")
@click.argument("session", required=False)
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="md", show_default=True)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option("--check", is_flag=True, help="Exit 1 if work is unproven or a call is held.")
@json_option
def command(session: str | None, form: str, output: Path | None, check: bool, as_json: bool) -> None:
    """Write the receipt of SESSION, or of this worktree's latest: files, checks, claims and refusals.

    \b
    Example:
      tezgah report
      tezgah report --format html --output report.html
      tezgah report --check
    """
    visit = here.visit(dry=True)
    if not (name := session or visit.origin.session):
        raise TezgahError(f"no session is recorded in {visit.root}. Name one; `tezgah log` shows their ids.")
    receipt = make_receipt(visit, find_session(visit.ledger, name))
    page = _FORMATS["json" if as_json else form](receipt).encode()
    for notice in visit.notices:
        warn(notice)
    if output:
        write_atomically(output, page)
    else:
        click.echo(page, nl=False)
    if check and receipt.problems:
        raise TezgahError("\n".join(receipt.problems))
