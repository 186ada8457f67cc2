"""List each rule, its state here, and why."""

from __future__ import annotations

import click
from attrs import frozen

from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, say, warn
from tezgah_core.contract.listing import rule_rows
from tezgah_core.contract.rulebook import load_rulebook
from tezgah_core.gate.decision import rule_off_because
from tezgah_core.runtime.plugins import installed
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import known_switches, off_because
from tezgah_core.settings.team import Stance, attribution_policy


@frozen
class Row:
    """`acts` is a gate rule's answer, or how far a contract rule is enforced."""

    kind: str
    name: str
    acts: str
    summary: str
    off_because: str | None
    on: bool


@click.command("rules")
@json_option
def command(as_json: bool) -> None:
    """List the gate's rules, the contract's rules and the switches, each with its state here and why.

    \b
    Example:
      tezgah rules
    """
    scope = here.scope()
    rows = [Row(*fields, on=not fields[-1]) for fields in _rows(scope)]
    if as_json:
        print_json(rows)
    else:
        for kind, acts in (("gate rule", "answer"), ("contract rule", "enforcement"), ("switch", "")):
            cells = ((row.name, _state(row), row.acts, row.summary) for row in rows if row.kind == kind)
            print_table((kind, "state", acts, "about"), cells)
            say()
        say("`tezgah off NAME` and `tezgah on NAME` change one; add --repo for this repository alone.")
    if not scope.governed:
        warn("This folder is unguarded, so none of them applies here. `tezgah roots add .` guards it.")
    for problem in (*scope.config.problems, *load_rulebook(scope).problems, *installed().problems.values()):
        warn(problem)


def _rows(scope: Scope) -> list[tuple[str, str, str, str, str | None]]:
    allowed = {"attribution": "attribution allow"} if attribution_policy(scope).stance is Stance.ALLOW else {}
    return [
        *(
            (
                "gate rule",
                rule.name,
                rule.answer,
                rule.summary,
                rule_off_because(scope, rule) or allowed.get(rule.name),
            )
            for rule in installed().collect("rules")
        ),
        *(
            ("contract rule", row.name, str(row.enforcement), row.summary, row.off_because)
            for row in rule_rows(scope)
        ),
        *(
            ("switch", name, "", switch.summary, off_because(scope, name))
            for name, switch in known_switches().items()
        ),
    ]


def _state(row: Row) -> str:
    return "on" if row.on else f"off ({row.off_because})"
