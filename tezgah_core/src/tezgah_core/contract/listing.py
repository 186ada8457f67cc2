"""The contract's rules, as `tezgah rules` lists them."""

from __future__ import annotations

from attrs import frozen

from tezgah_core.contract.rule_file import Enforcement
from tezgah_core.contract.rulebook import Standing, load_rulebook
from tezgah_core.settings.profile import read_profile
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import is_off, switch_named


@frozen
class RuleRow:
    """`switch` is the name for `tezgah on` and `tezgah off`. `source` is built in, user or team."""

    name: str
    summary: str
    enforcement: Enforcement
    enforced_by: str
    conditional: bool
    source: str
    switch: str
    off_because: str | None


def rule_rows(scope: Scope) -> list[RuleRow]:
    return [_row(scope, standing) for standing in load_rulebook(scope).standings]


def _row(scope: Scope, standing: Standing) -> RuleRow:
    rule, enforcement = standing.rule, standing.rule.enforcement
    if "gate" in rule.by and is_off(scope, "pretooluse"):
        enforcement = Enforcement.PARTLY if "Stop" in rule.by else Enforcement.PROSE
    if rule.name == "language" and not read_profile(scope).language_name:
        enforcement = Enforcement.PROSE
    by = "" if enforcement is Enforcement.PROSE else rule.by
    switch = switch_named(rule.switch or rule.name).name
    return RuleRow(
        rule.name, rule.summary, enforcement, by, rule.conditional, standing.source, switch, standing.off
    )
