"""The filters that `log` and `stats` share."""

from __future__ import annotations

from pathlib import Path

import click

from tezgah_core.cli import here
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.reports.log import Selection, find_session

session_option = click.option(
    "--session", metavar="ID", help="Only this session. The start of its id will do."
)
repository_option = click.option(
    "--repo",
    "--repository",
    "repository",
    type=click.Path(path_type=Path),
    is_flag=False,
    flag_value=".",
    metavar="[PATH]",
    help="Only the repository at PATH, or the current one.",
)


def select(
    ledger: Ledger, session: str | None, repository: Path | None, since: float, kinds: tuple[str, ...] = ()
) -> Selection:
    return Selection(
        find_session(ledger, session).id if session else None,
        str(here.scope(repository).root) if repository else None,
        tuple(kind for given in kinds for kind in given.split(",")),
        since,
    )
