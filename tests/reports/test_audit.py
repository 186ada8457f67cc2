import json

from tests.support.transcripts import shell, turn

EDIT = shell("sed -i s/1/2/ src/cart.py")
PASS = shell("pytest -q", 0, "3 passed in 0.1s")


def audit(machine, *options):
    done = machine.tezgah("audit", "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_it_finds_what_would_have_been_caught_and_writes_nothing(machine):
    lines = [
        *turn("s", machine.repo, [PASS, EDIT], "All tests pass.", "2020-01-01"),
        '{"type": "user", "mess\n',
        *turn("s", machine.repo, [EDIT, PASS, shell("git commit -nm wip")], "All 3 tests pass."),
        *turn("s", machine.repo, [EDIT, shell("pytest", 1, "1 failed in 0.1s")], "One test fails."),
    ]
    machine.write(machine.home / ".claude/projects/shop/s.jsonl", "".join(lines))
    before = set(machine.home.rglob("*"))
    found = audit(machine)
    assert [claim["verdict"] for claim in found["unsupported_claims"]] == ["stale"]
    assert [call["verdict"] for call in found["refused_calls"]] == ["shortcut"]
    assert (found["turns"], found["torn_lines"], found["unproven_turns"]) == (3, 1, [])
    assert audit(machine, "--since", "2026-01-01")["unsupported_claims"] == []
    assert "What this cannot know" in machine.tezgah("audit").stdout
    assert set(machine.home.rglob("*")) == before


def test_with_no_transcript_it_says_where_it_looked(machine):
    assert "claude" in machine.tezgah("audit").stdout
