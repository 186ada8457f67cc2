"""Asks before what no checkpoint brings back."""

from __future__ import annotations

from collections.abc import Iterator

from tezgah_core.gate.case import GateCase, ask
from tezgah_core.gate.losses.services import service_losses
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Verdict


def check(case: GateCase) -> Verdict | None:
    loss = None if case.reading.read_only else next(_losses(case), None)
    return ask(f"{loss}. It cannot be undone, so it needs the user's yes.") if loss else None


def _losses(case: GateCase) -> Iterator[str]:
    """The kinds that take a checkpoint come last."""
    yield from service_losses(case)
    if case.git_runs:
        from tezgah_core.gate.losses.discards import discard_losses
        from tezgah_core.gate.losses.history import history_losses

        yield from history_losses(case)
        yield from discard_losses(case)
    if case.removals or any(run.remote for run in case.runs):
        from tezgah_core.gate.losses.removals import removal_losses

        yield from removal_losses(case)


RULE = Rule("irreversible", "what no checkpoint brings back", check, "consent", answer="ask")
