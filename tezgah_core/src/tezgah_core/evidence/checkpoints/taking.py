"""Takes a checkpoint, and turns each way in which that can fail into words for the user."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from attrs import frozen

from tezgah_core.evidence.checkpoints.delta import OutOfTimeError
from tezgah_core.evidence.checkpoints.model import Checkpoint
from tezgah_core.evidence.checkpoints.retention import tidy_when_due
from tezgah_core.evidence.checkpoints.scan import scan
from tezgah_core.evidence.checkpoints.store import Store, schema_of
from tezgah_core.evidence.database import StoreError, is_corrupt, set_aside
from tezgah_core.settings.scope import Scope


@frozen
class Attempt:
    """`late` means that there was only too little time."""

    checkpoint: Checkpoint | None
    notice: str = ""
    late: bool = False


def attempt(scope: Scope, named: Sequence[bytes] = (), *, wait: float, mend: bool = False) -> Attempt:
    """With `mend`, a corrupt store is set aside. Only a caller that can tell the user may ask for that."""
    try:
        store = Store.open(scope)
        scanned = scan(store, scope, named, wait)
        tidy_when_due(store, scope)
    except OutOfTimeError:
        return Attempt(None, late=True)
    except (StoreError, sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            return Attempt(None, late=True)
        if mend and is_corrupt(error):
            told = set_aside(scope.places, schema_of(scope.root))
            return Attempt(attempt(scope, named, wait=wait).checkpoint, f"the checkpoint store {told}")
        return Attempt(None, f"no checkpoint can be saved, so new changes cannot be undone: {error}")
    trouble = scanned.trouble and f"only files that a call names can be undone, because {scanned.trouble}"
    return Attempt(scanned.checkpoint, trouble)
