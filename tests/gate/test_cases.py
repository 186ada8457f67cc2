"""Every model-labelled case, through the command that the installer wires."""

import pytest

from tests.gate import shop
from tests.support import claude

ANSWERS = {"pass": None, "checkpoint": None, "ask": "ask", "deny": "deny"}
CASES = shop.load()


@pytest.mark.parametrize("rule", sorted({case["rule"] for case in CASES}))
def test_each_case_gets_its_answer(machine, rule):
    shop.furnish(machine)
    claude.install(machine)
    wrong = []
    for number, case in enumerate(case for case in CASES if case["rule"] == rule):
        call = claude.before(machine, shop.spelled(machine, case["command"]), session=f"s{number}")
        reply = claude.send(machine, call)
        if claude.decision(reply) != ANSWERS[case["expect"]] or "rule failed" in str(reply):
            wrong.append(f"{case['expect']}: {case['command']!r} -> {reply}")
        assert not any(token in str(reply) for token in shop.TOKENS.values())
    assert not wrong, "\n".join(wrong)
