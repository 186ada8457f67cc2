"""`log`, `stats` and `report`."""

import json
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.gate.shop import TOKENS
from tests.support.agent import Agent
from tests.support.machine import SCRIPTS
from tests.support.programs import need


def logged(machine, *options):
    text = machine.tezgah("log", "--json", *options).stdout
    return json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.splitlines()]


def test_log_filters_by_session_and_kind(machine, worked):
    Agent(machine, "s2").run("ls")
    assert [row["session"] for row in logged(machine, "--kind", "result")][-2:] == ["s1", "s2"]
    assert {row["session"] for row in logged(machine, "--session", "s2")} == {"s2"}
    assert "no-verify" in machine.tezgah("log", "--kind", "deny").stdout


def test_follow_prints_what_comes_later(machine, worked):
    command = [SCRIPTS / "tezgah", "log", "--follow", "--kind", "deny"]
    with subprocess.Popen(
        command, cwd=machine.repo, env=machine.env, stdout=subprocess.PIPE, text=True
    ) as log:
        try:
            assert "no-verify" in log.stdout.readline()
            worked.gate("git push --force")
            assert "--force" in log.stdout.readline()
        finally:
            log.kill()


def test_stats_counts_and_names_the_rules_that_never_fired(machine, worked):
    stats = json.loads(machine.tezgah("stats", "--json").stdout)
    assert (stats["denies"], stats["checks"], stats["false_completion"]) == (1, 1, 1)
    assert (stats["rules"]["secret"], stats["rules"]["loop"]) == (1, 0)


def test_the_receipt_and_its_check(machine, worked):
    done = machine.tezgah("report", "--format", "json", "--check")
    receipt = json.loads(done.stdout)
    assert (done.returncode, receipt["files"][-1]) == (0, {"path": "src/cart.py", "status": "modified"})
    assert [(check["result"], check["fresh"]) for check in receipt["checks"]] == [("pass", True)]
    assert {claim["verdict"] for claim in receipt["claims"]} == {"unchecked", "supported"}
    worked.edit("src/cart.py")
    assert machine.tezgah("report", "--check").returncode == 1
    worked.run("pytest -q", 0, "3 passed in 0.1s")
    worked.gate("git push --force")
    assert "held" in machine.tezgah("report", "--check").stderr


def test_no_secret_prompt_body_or_escape_is_stored_or_shown(machine, worked):
    commands = ("log", "log --json", "stats", "report", "report --format html", "status", "checkpoints", "")
    shown = "".join(machine.tezgah(*command.split()).stdout for command in commands)
    stored = b"".join(path.read_bytes() for path in machine.places.state.glob("ledger*")).decode("latin-1")
    assert "no-verify" in shown
    assert "no-verify" in stored
    assert [text for text in (*TOKENS.values(), "A PRIVATE") if text in shown + stored] == []
    assert "\x1b" not in shown


@pytest.mark.real
def test_in_a_browser_names_stay_text_and_nothing_is_fetched(machine, worked):
    machine.tezgah("report", "--format", "html", "--output", machine.home / "report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=need("chromium", system=True)).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((machine.home / "report.html").as_uri())
        assert "<img src=x onerror=alert(1)>" in page.inner_text("body")
        assert (page.locator("img, script").count(), len(requests)) == (0, 1)
