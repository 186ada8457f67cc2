"""Puts a call to the rules, and makes one verdict of their answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import evolve, frozen

from tezgah_core.evidence.redaction import excerpt
from tezgah_core.evidence.visit import Fault, Visit
from tezgah_core.gate.case import GateCase
from tezgah_core.sdk.effects import UNKNOWN, Reading
from tezgah_core.sdk.events import ToolCall
from tezgah_core.sdk.rules import Rule
from tezgah_core.sdk.verdicts import Decision, Verdict
from tezgah_core.settings.scope import Scope
from tezgah_core.settings.switches import off_because
from tezgah_core.settings.text import printable

WHOLE_GATE = "pretooluse"
ALWAYS_ON = "control"
_REASON_LIMIT = 1_500
_WEIGHT = (Decision.DENY, Decision.ASK, Decision.NOTE)


@frozen
class GateSettings:
    unattended: bool = False


class Answer(NamedTuple):
    rule: Rule[Any]
    verdict: Verdict
    spoken: list[str]


def decide(visit: Visit, call: ToolCall, reading: Reading) -> Verdict:
    """Deny beats ask, and ask beats note."""
    if visit.scope.switches and off_because(visit.scope, WHOLE_GATE):
        return Verdict()
    if reading.over_limit:
        return Verdict(Decision.DENY, f"tezgah (size): {reading.over_limit}", "size")
    case = GateCase(visit, call, reading)
    for problem in case.team.problems:
        visit.tell(printable(problem))
    answers = sorted(_answers(case), key=lambda answer: _WEIGHT.index(answer.verdict.decision))
    if objections := [answer for answer in answers if not answer.verdict.passes]:
        from tezgah_core.gate.grants import refuse, spend_grant

        final = [answer for answer in objections if not answer.rule.grantable]
        if final or not spend_grant(case):
            verdict = _show(case, final or objections)
            return refuse(case, verdict, grantable=not final, can_ask=call.can_ask and _can_ask(visit))
    notes = [answer for answer in answers if answer.verdict.passes]
    return _show(case, notes) if notes else Verdict()


def rule_off_because(scope: Scope, rule: Rule[Any]) -> str | None:
    """The switch file or mark that turns a rule off here."""
    if not scope.switches:
        return None
    names = [WHOLE_GATE] if rule.name == ALWAYS_ON else [WHOLE_GATE, rule.name, rule.switch]
    return next((cause for name in names if name and (cause := off_because(scope, name))), None)


def is_unattended(scope: Scope) -> bool:
    asked = scope.env.get("TEZGAH_UNATTENDED", "").lower()
    return asked in ("1", "true", "yes", "on") or scope.config.read(GateSettings).unattended


def _can_ask(visit: Visit) -> bool:
    return (visit.host is None or visit.host.can_ask) and not is_unattended(visit.scope)


def _answers(case: GateCase) -> Iterator[Answer]:
    for rule in case.visit.extensions.collect("rules"):
        case.spoken = []
        try:
            verdict = None if rule_off_because(case.scope, rule) else rule.check(case)
            if verdict is not None and Decision(verdict.decision) is not Decision.PASS:
                yield Answer(rule, verdict, case.spoken)
        except (Exception, SystemExit) as error:
            _report(case.visit, getattr(rule, "name", repr(rule)), error)


def _report(visit: Visit, rule: str, error: BaseException) -> None:
    cause = printable(excerpt(f"{type(error).__name__}: {error}", 300))
    problem = f"the {rule} rule failed, and the call was judged without it: {cause}"
    visit.add(Fault(problem), key=f"{visit.request}:{rule}")
    visit.tell(problem)


def _show(case: GateCase, answers: list[Answer]) -> Verdict:
    """Every reason is given, because one grant or one yes answers them all."""
    lines = []
    for rule, verdict, spoken in answers:
        reason = excerpt(verdict.reason, _REASON_LIMIT).replace(UNKNOWN, "…")
        lines.append(f"tezgah ({rule.name}): {printable(reason, keep=chr(10))}")
        for key in spoken:
            case.visit.remember(key, case.attempt.stamp())
    first = answers[0]
    return evolve(first.verdict, reason="\n".join(lines), rule=first.rule.name)
