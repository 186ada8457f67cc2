"""What this package adds through the collecting hook specs."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

from tezgah_core.sdk import hookimpl

if TYPE_CHECKING:
    from tezgah_core.evidence.visit import Visit
    from tezgah_core.sdk.events import ToolResult
    from tezgah_core.sdk.rules import Rule

TEZGAH_SDK = 1

# Among equal verdicts the first names the refusal. A module that is not listed comes last, by name.
ORDER = (
    *("control", "policy", "task", "secret", "attribution", "shortcut", "order", "loop"),
    *("irreversible", "race", "explorer", "nudge", "drift", "taint"),
)


@hookimpl
def rules() -> list[Rule[Any]]:
    files = os.listdir(os.path.join(os.path.dirname(__file__), "rules"))
    found = {file.removesuffix(".py") for file in files if file.endswith(".py") and file[0].isalpha()}
    names = [*(name for name in ORDER if name in found), *sorted(found.difference(ORDER))]
    return [importlib.import_module(f"tezgah_core.gate.rules.{name}").RULE for name in names]


@hookimpl
def recorded(result: ToolResult, place: Visit) -> str | None:
    from tezgah_core.gate.authorship import note_writes
    from tezgah_core.gate.untrusted import label

    note_writes(place, result)
    return label(place, result.call)
