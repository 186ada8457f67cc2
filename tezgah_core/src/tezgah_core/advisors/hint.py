"""The opt-in line that names one skill for a prompt."""

from __future__ import annotations

from tezgah_core.advisors.judge import Judge, Question
from tezgah_core.contract.kit import skills
from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Visit
from tezgah_core.settings.profile import read_profile

_SECONDS = 4
_PROMPT_LIMIT = 2_000
_LEAST_ODDS = 0.5


def skill_hint(visit: Visit, prompt: str) -> str:
    if visit.dry or read_profile(visit.scope).guard or prompt.startswith("/"):
        return ""
    questions = {
        "skill": Question("Which skill fits the request best?", {s.name: s.description for s in skills()}),
        "needed": Question("Does the request call for a specialist's method, beyond ordinary coding?"),
    }
    judge = Judge(visit.scope, "skill hint", _SECONDS, patient=False)
    judged = judge.ask({"request": excerpt(prompt, _PROMPT_LIMIT)}, questions)
    name = judged.choices.get("skill")
    return f"Skill hint: read `{name}` first." if name and judged.odds.get("needed", 0) >= _LEAST_ODDS else ""
