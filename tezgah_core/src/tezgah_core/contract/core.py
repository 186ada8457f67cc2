"""The text that the rules make: for a session, for a subagent, and for each prompt."""

from __future__ import annotations

import json
from collections.abc import Sequence

from tezgah_core.contract.budget import KEPT
from tezgah_core.contract.rulebook import BUILT_IN, Standing
from tezgah_core.evidence.visit import Visit, digest
from tezgah_core.sdk.extensions import Band
from tezgah_core.settings.profile import read_profile

CORE = KEPT + 30
ARMED = KEPT + 10
_TOLD = "contract:told"


def session_bands(visit: Visit, standings: Sequence[Standing]) -> list[Band]:
    skill = "" if read_profile(visit.scope).guard else " Detail: skill tezgah-contract."
    lines = [f"tezgah contract, for this whole session.{skill}"]
    lines += [f"- {it.rule.text}" for it in standings if it.source == BUILT_IN and not it.rule.conditional]
    if pointers := [it.rule.pointer for it in standings if it.rule.pointer]:
        lines.append(f"- When it applies - {'; '.join(pointers)}.")
    added = [it for it in standings if it.source != BUILT_IN and not it.rule.conditional]
    visit.remember(_TOLD, _fingerprints(standings))
    return [Band("core", "\n".join(lines), CORE), *(Band(_label(it), it.rule.text, KEPT) for it in added)]


def subagent_bands(standings: Sequence[Standing]) -> list[Band]:
    """A built-in rule with no short form concerns only the reply to the user."""
    always = [it for it in standings if not it.rule.conditional]
    lines = [f"- {it.rule.short}" for it in always if it.source == BUILT_IN and it.rule.short]
    added = (Band(_label(it), it.rule.short or it.rule.text, KEPT) for it in always if it.source != BUILT_IN)
    return [Band("core", "\n".join(("tezgah contract, for a subagent.", *lines)), CORE), *added]


def reminder_band(standings: Sequence[Standing]) -> Band:
    clauses = [it.rule.reminder for it in standings if it.rule.reminder]
    return Band("reminder", f"tezgah: {'; '.join(clauses)}." if clauses else "", CORE)


def changes_band(visit: Visit, standings: Sequence[Standing]) -> Band:
    """Text that was injected cannot be taken back, so a changed switch or setting has to be announced."""
    before, now = visit.recall(_TOLD), _fingerprints(standings)
    if before is None or before == now:
        return Band("changes")
    visit.remember(_TOLD, now)
    told, current = json.loads(before), json.loads(now)
    lines = [
        f"The user turned off the {name} rule: it no longer applies." for name in told if name not in current
    ]
    lines += [
        f"From now on - {it.rule.text}"
        for it in standings
        if not it.rule.conditional and told.get(it.rule.name) != current[it.rule.name]
    ]
    return Band("changes", "\n".join(lines), ARMED)


def _fingerprints(standings: Sequence[Standing]) -> str:
    return json.dumps({it.rule.name: digest(it.rule.text)[:6] for it in standings})


def _label(standing: Standing) -> str:
    return f"{standing.source} rule {standing.rule.name}"
