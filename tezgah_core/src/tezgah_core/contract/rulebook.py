"""The rules that hold in one directory: the built-in ones, then the user's, then a trusted team's."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from tezgah_core.contract.rule_file import MISSING, ContractRule, Enforcement, read_rule
from tezgah_core.settings.features import has_tool
from tezgah_core.settings.files import until_changed
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import off_because
from tezgah_core.settings.team import attribution_policy, load_team
from tezgah_core.workspace.frontmatter import BrokenFileError

BUILT_IN = "built in"
# Turning these off ends the enforcement, so it ends the text too.
_ALSO_OFF_WITH = {"loop": "verify", "consent": "irreversible"}


@frozen
class Standing:
    """A rule as it reads here. `source` is built in, user or team; `off` names what turned it off."""

    rule: ContractRule
    source: str
    off: str | None


@frozen
class Rulebook:
    """`problems` are lines for the user about files that were left out."""

    standings: tuple[Standing, ...]
    problems: tuple[str, ...]

    @property
    def in_force(self) -> list[Standing]:
        return [standing for standing in self.standings if not standing.off]


@cache
def built_in_rules() -> tuple[ContractRule, ...]:
    rules = map(read_rule, Path(__file__).with_name("rules").glob("*.md"))
    return tuple(sorted(rules, key=lambda rule: rule.order))


def load_rulebook(scope: Scope) -> Rulebook:
    found = {rule.name: (rule, BUILT_IN) for rule in built_in_rules()}
    team = load_team(scope)
    problems = list(team.problems)
    for source, paths in (("user", _files(scope.places.config / "rules") or ()), ("team", team.rule_files)):
        for added in map(_read, paths):
            if isinstance(added, str):
                problems.append(added)
            elif added and added.name in found:
                found[added.name] = (found[added.name][0].replaced_by(added), source)
            elif added:
                # Whoever wrote it wants it under either profile, and nothing in tezgah enforces it.
                found[added.name] = (evolve(added, guard=True, enforcement=Enforcement.PROSE, by=""), source)
    wording = _Wording(scope)
    standings = (_stand(scope, wording.apply(rule), source) for rule, source in found.values())
    return Rulebook(tuple(sorted(standings, key=lambda standing: standing.rule.order)), tuple(problems))


def _stand(scope: Scope, rule: ContractRule, source: str) -> Standing:
    names = (rule.switch, rule.name, _ALSO_OFF_WITH.get(rule.name))
    off = next((cause for name in names if name and (cause := off_because(scope, name))), None)
    if read_profile(scope).guard and not rule.guard:
        off = off or "profile guard"
    if not rule.text:
        off = off or ("attribution allow" if source == BUILT_IN else "an empty file")
    return Standing(rule, source, off)


class _Wording:
    """Chooses each rule's variant and fills in its blanks from the settings."""

    def __init__(self, scope: Scope) -> None:
        profile, attribution = read_profile(scope), attribution_policy(scope)
        self._scope = scope
        self._conditions = (f"if pony is {profile.pony}", f"if attribution is {attribution.stance}")
        self._blanks = {
            "{{language}}": profile.language_name or "the user's language",
            "{{trailer}}": attribution.trailer,
        }

    def apply(self, rule: ContractRule) -> ContractRule:
        if rule.needs and not has_tool(self._scope, rule.needs):
            text = rule.variants.get(MISSING, rule.text)
            rule = evolve(rule, text=text, pointer=rule.pointer_if_missing or rule.pointer)
        for condition in self._conditions:
            if condition in rule.variants:
                rule = evolve(rule, text=rule.variants[condition], short=rule.variants[condition])
        for blank, value in self._blanks.items():
            if blank in rule.text or blank in rule.reminder:
                text, reminder = rule.text.replace(blank, value), rule.reminder.replace(blank, value)
                rule = evolve(rule, text=text, reminder=reminder, short=rule.short.replace(blank, value))
        return rule


@until_changed
def _files(folder: Path) -> list[Path]:
    names = os.listdir(folder) if folder.is_dir() else ()
    return [folder / name for name in sorted(names) if name.lower().endswith(".md") and name[0] != "."]


@until_changed
def _read(path: Path) -> ContractRule | str:
    try:
        return read_rule(path)
    except BrokenFileError as error:
        return f"{error} The rule is left out until you correct it."
    except OSError as error:
        return f"{path} cannot be read: {error.strerror}. The rule is left out until you correct it."
