"""Every labelled turn gets its verdict through the hooks."""

import pytest

from tests.stop.playing import CASES, by_command, in_process, load, play

EVERY_CASE = [case for path in sorted(CASES.glob("*.jsonl")) for case in load(path.stem)]


@pytest.mark.parametrize("case", EVERY_CASE, ids=lambda case: case["id"])
def test_verdict(machine, case):
    reply = play(machine, case, in_process(machine))
    assert "systemMessage" not in reply
    assert reply.get("decision", "pass") == case["expect"], (case["reply"], reply)


@pytest.mark.parametrize("name", ["stop-en-018", "stop-en-065"])
def test_verdict_through_the_command(machine, name):
    case = next(case for case in EVERY_CASE if case["id"] == name)
    assert play(machine, case, by_command(machine)).get("decision", "pass") == case["expect"]
