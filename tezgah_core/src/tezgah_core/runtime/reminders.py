"""Tells the user of a fault once, even when the state folder is what is broken."""

from __future__ import annotations

import os

from tezgah_core.evidence.visit import digest
from tezgah_core.runtime.address import make_private, spare_folder


def first_time(*subject: str) -> bool:
    """True as well when there is nowhere to note it: twice is better than never."""
    try:
        make_private(spare_folder())
        os.close(
            os.open(os.path.join(spare_folder(), f"told-{digest(*subject)}"), os.O_CREAT | os.O_EXCL, 0o600)
        )
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True
