import json

import pytest

from tezgah_core.runtime.plugins import installed


@pytest.mark.parametrize("host", installed().host_points)
def test_the_demo_gets_every_expected_answer_and_leaves_nothing(machine, host):
    scratch = machine.home / "tmp"
    scratch.mkdir()
    before = sorted(machine.home.iterdir())
    done = machine.tezgah("demo", "--host", host, "--json", env={"TMPDIR": str(scratch)})
    assert [beat for beat in json.loads(done.stdout) if not beat["as_expected"]] == []
    assert done.returncode == 0
    assert (sorted(machine.home.iterdir()), list(scratch.iterdir())) == (before, [])


def test_the_demo_fails_when_the_gate_is_dead(machine):
    dead_gate = (
        "import tezgah_core.gate.decision as decision, tezgah_core.sdk.verdicts as verdicts\n"
        "decision.decide = lambda *_: verdicts.Verdict()\n"
    )
    machine.write(machine.home / "path/sitecustomize.py", dead_gate)
    done = machine.tezgah("demo", env={"PYTHONPATH": str(machine.home / "path")})
    assert (done.returncode, "UNEXPECTED: it should have been refused" in done.stdout) == (1, True)
