"""Chooses the cheapest tier of subagent that can do a brief."""

from __future__ import annotations

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import ClassVar

from attrs import frozen

from tezgah_core.advisors.judge import Judge, Question
from tezgah_core.advisors.spending import enter
from tezgah_core.evidence.secrets import find_secrets
from tezgah_core.sdk.codec import structure
from tezgah_core.settings.scope import Scope

_SENT_CHARACTERS = 60_000


@frozen
class Tier:
    option: str
    means: str
    models: dict[str, str]


@frozen
class Table:
    """`route.toml` explains the fields."""

    dated: str
    delicate: tuple[str, ...]
    phases: dict[str, str]
    tiers: dict[str, Tier]

    @property
    def day(self) -> date:
        return date.fromisoformat(self.dated)


@frozen
class Route:
    """`via` is the step that decided: rule, jev (the judge), phase or default."""

    KIND: ClassVar[str] = "route"
    agent: str
    tier: str
    via: str
    why: str

    @property
    def summary(self) -> str:
        return f"{self.tier}, via {self.via}"


@cache
def table() -> Table:
    return structure(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), Table)


def route(scope: Scope, brief: str, phase: str | None) -> Route:
    tier, via, why = _decide(scope, brief, phase)
    chosen = Route(f"tezgah-{tier}", tier, via, why)
    enter(scope, chosen)
    return chosen


def _decide(scope: Scope, brief: str, phase: str | None) -> tuple[str, str, str]:
    words = " ".join(brief.split())
    if found := re.search(rf"(?<![^\W_])(?:{'|'.join(table().delicate)})(?![^\W_])", words, re.IGNORECASE):
        return "frontier", "rule", f"it mentions {found[0].lower()}, so it was sent to no judge"
    if find_secrets(brief):
        return "frontier", "rule", "it holds a credential, so it was sent to no judge"
    tiers = table().tiers
    question = Question(
        "How much judgement does this task take?", {row.option: row.means for row in tiers.values()}
    )
    judged = Judge(scope, "route").ask({"task": brief[:_SENT_CHARACTERS]}, {"tier": question})
    for name, row in tiers.items():
        if judged.choices.get("tier") == row.option:
            return name, "jev", f"judged {row.option}: {row.means}"
    if phase:
        return table().phases[phase], "phase", f"the usual tier for the {phase} phase ({judged.why_not})"
    return "standard", "default", f"the default ({judged.why_not})"
