"""What a session is told: at its start, on each prompt, after compaction, and as a subagent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from attrs import frozen

from tezgah_core.contract import budget, core
from tezgah_core.contract.budget import Injection
from tezgah_core.contract.constraints import constraints_band, pin_constraints
from tezgah_core.contract.rulebook import Standing, load_rulebook
from tezgah_core.contract.slash import apply_slash_command
from tezgah_core.evidence.visit import Visit
from tezgah_core.sdk.events import Prompt, SessionStart, Start
from tezgah_core.sdk.extensions import Band
from tezgah_core.settings.switches import is_off
from tezgah_core.settings.text import printable
from tezgah_core.workspace.briefing import task_band
from tezgah_core.workspace.shown import forget_shown, is_fresh

DEFAULT_CAP = 9_000


@frozen
class Armed:
    """What one injection held. `rules` are the conditional ones that its prompt armed."""

    KIND: ClassVar[str] = "armed"
    event: str
    size: int
    rules: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        armed = f", armed {', '.join(self.rules)}" if self.rules else ""
        dropped = f", dropped {', '.join(self.dropped)}" if self.dropped else ""
        return f"{self.event}: {self.size} bytes{armed}{dropped}"


def arm(visit: Visit, event: SessionStart | Prompt) -> str:
    return compose(visit, event)[0].text


def compose(visit: Visit, event: SessionStart | Prompt) -> tuple[Injection, Armed]:
    applied = apply_slash_command(visit, event.text) if isinstance(event, Prompt) else ""
    rulebook = load_rulebook(visit.scope)
    standings = rulebook.in_force
    armed: list[Standing] = []
    if event.session.agent:
        name, limit = "subagent", budget.SUBAGENT_BYTES
        bands = [*core.subagent_bands(standings), constraints_band(visit), task_band(visit.scope)]
    elif isinstance(event, Prompt):
        name, limit = "prompt", budget.PROMPT_BYTES
        pin_constraints(visit, event.text)
        bands = [Band("command", applied, core.CORE), core.changes_band(visit, standings)]
        if not is_off(visit.scope, "reminder"):
            armed = [] if applied else _armed_by(event.text, standings)
            bands += [core.reminder_band(standings), *(_armed_band(visit, standing) for standing in armed)]
    else:
        name, limit = f"{event.start} session", budget.START_BYTES
        bands = _start_bands(visit, event, standings)
    if not event.session.agent:
        bands += visit.extensions.collect("bands", event=event, place=visit)
    injection = budget.fit(bands, limit, visit.host.context_limit if visit.host else DEFAULT_CAP)
    for line in filter(None, (*rulebook.problems, *(band.notice for band in bands), _left_out(injection))):
        visit.tell(printable(line))
    record = Armed(name, budget.size(injection.text), tuple(it.rule.name for it in armed), injection.dropped)
    # One hook may arm twice, where a host can deliver the core only with a prompt.
    visit.add(record, key=f"{visit.request} {name}")
    return injection, record


def _start_bands(visit: Visit, event: SessionStart, standings: Sequence[Standing]) -> list[Band]:
    forget_shown(visit)
    bands = core.session_bands(visit, standings)
    if event.start is not Start.NEW:
        from tezgah_core.contract.resume import resume_band

        bands += [constraints_band(visit), resume_band(visit)]
    return bands


def _armed_by(prompt: str, standings: Sequence[Standing]) -> list[Standing]:
    from tezgah_core.contract.triggers import Wording

    wording = Wording(prompt)
    return [it for it in standings if it.rule.conditional and wording.arms(it.rule)]


def _armed_band(visit: Visit, standing: Standing) -> Band:
    rule = standing.rule
    short = rule.short or f"The {rule.name} rule, given earlier, applies to this prompt."
    return Band(rule.name, rule.text if is_fresh(visit, rule.text) else short, core.ARMED)


def _left_out(injection: Injection) -> str:
    if not injection.dropped:
        return ""
    names = ", ".join(injection.dropped)
    return f"there was no room in the contract for all of: {names}. `tezgah contract` shows each part's size."
