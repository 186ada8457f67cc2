import json
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

from tests.support.agent import Agent
from tests.support.machine import SCRIPTS
from tezgah_core.advisors.consult.panel import HEADINGS
from tezgah_core.advisors.spending import Advice
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.settings.config import load_config, update_config

VERDICT = "\n".join(f"### {heading.upper()}\nText." for heading in HEADINGS)
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def panellist(request):
    is_referee = "referee" in request.body["messages"][0]["content"]
    request.say(VERDICT if is_referee else f"View of {request.body['model']}\x1b[2J")


def program(machine, name, script):
    machine.write(machine.home / "bin" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    machine.env["PATH"] = f"{machine.home}/bin:{machine.env['PATH']}"
    assert machine.tezgah("providers", "enable", f"cli:{name}").returncode == 0


def models_asked(server):
    return sorted(request.body["model"] for request in server.requests)


def test_the_panel_answers_and_the_referee_compares(machine, openrouter):
    openrouter.behave = panellist
    done = machine.tezgah("consult", "--models", "a,b", "-", stdin=f"Is {TOKEN} or {openrouter.key} safe?")
    assert done.returncode == 0
    assert [line for line in done.stdout.splitlines() if line.startswith("## ")] == [
        "## openrouter:a",
        "## openrouter:b",
        "## referee: openrouter:a",
    ]
    assert "\x1b" not in done.stdout
    sent = json.dumps([request.body for request in openrouter.requests])
    assert "Is [redacted] or [redacted] safe?" in sent
    assert "View of b" in json.dumps(openrouter.requests[-1].body)
    assert [entry.record.usage.dollars for entry in Ledger.open(machine.places).find(Advice)] == [0.002] * 3


def test_five_members_are_asked_at_once(machine, openrouter):
    everyone = threading.Barrier(5, timeout=20)
    openrouter.behave = lambda request: (everyone.wait(), request.say("Here."))
    done = machine.tezgah("consult", "--models", "a,b,c,d,e", "--no-referee", "--json", "Why?")
    assert [answer["text"] for answer in json.loads(done.stdout)["answers"]] == ["Here."] * 5


def test_a_referee_without_its_headings_is_withheld(machine, openrouter):
    openrouter.behave = lambda request: request.say(
        "Secret sauce." if request.body["model"] == "r" else "Fine."
    )
    done = machine.tezgah("consult", "--models", "a", "--judge", "r", "Why?")
    assert done.returncode == 0
    assert "unjudged" in done.stdout
    assert "Secret sauce" not in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["--onlin"],
        ["--modls", "a"],
        ["\N{EM DASH}online"],
        [],
        [" "],
        ["-"],
        ["a", "b"],
        ["--use", "nobody", "Why?"],
    ],
)
def test_misuse_exits_1_and_sends_nothing(machine, openrouter, arguments):
    update_config(machine.places, consult={"members": ["openrouter"]})
    assert machine.tezgah("consult", *arguments).returncode == 1
    assert openrouter.requests == []


def test_with_nobody_to_ask_it_exits_2_and_says_what_to_run(machine):
    done = machine.tezgah("consult", "Why?")
    assert (done.returncode, "tezgah providers enable" in done.stderr) == (2, True)
    update_config(machine.places, providers=["deepseek"])
    done = machine.tezgah("consult", "--use", "deepseek", "Why?")
    assert (done.returncode, "DEEPSEEK_API_KEY" in done.stderr) == (2, True)
    assert "consult" not in load_config(machine.places).data


def test_a_failed_one_off_panel_exits_3(machine, openrouter):
    openrouter.behave = lambda request: request.send({}, 402)
    done = machine.tezgah("consult", "--online", "--models", "a", "Why?")
    assert done.returncode == 3
    assert "failed: openrouter:a:online (credit)\nretry: add credit" in done.stdout


def test_with_nothing_saved_it_offers_and_exits_4(machine, openrouter):
    done = machine.tezgah("consult", "Why?")
    assert (done.returncode, done.stdout.startswith("offer: openrouter:")) == (4, True)
    assert openrouter.requests == []


def test_a_failed_saved_panel_falls_back_once_and_then_exits_5(machine, openrouter):
    program(machine, "claude", "echo not logged in >&2; exit 7")
    machine.tezgah("consult", "--use", "cli:claude")
    done = machine.tezgah("consult", "--no-referee", "Why?")
    assert (done.returncode, len(openrouter.requests)) == (0, 2)
    assert "(cli-exit-7): not logged in" in done.stdout
    openrouter.behave = lambda request: request.send({}, 500)
    done = machine.tezgah("consult", "Why?")
    assert (done.returncode, "reoffer: cli:claude" in done.stdout) == (5, True)


def test_a_saved_member_of_the_callers_family_is_skipped_unless_named(machine, openrouter):
    use = ("--use", "openrouter:anthropic/claude-opus-5,openrouter:openai/gpt-6")
    machine.env["CONSULT_SESSION_MODEL"] = "sonnet"
    machine.tezgah("consult", *use)
    machine.tezgah("consult", "--no-referee", "Why?")
    assert models_asked(openrouter) == ["openai/gpt-6"]
    machine.tezgah("consult", *use, "--no-referee", "Why?")
    assert "anthropic/claude-opus-5" in models_asked(openrouter)


def test_a_command_line_member_starts_in_an_empty_folder_with_no_input(machine):
    program(machine, "omp", 'for last; do :; done; echo "$TEZGAH_NESTED|$(ls -A)|$(cat)|$1|${last##*\n}"')
    done = machine.tezgah(
        "consult", "--use", "cli:omp", "--no-referee", "--json", "--", "-x $(id)", stdin="typed"
    )
    assert json.loads(done.stdout)["answers"][0]["text"] == "1|||-p|-x $(id)"


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False
    ).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, "timeout"])
def test_no_child_outlives_the_command(machine, ending):
    program(machine, "omp", 'sleep 600 & echo $$ $! > "$HOME/new"; mv "$HOME/new" "$HOME/pids"; wait')
    seconds = "2" if ending == "timeout" else "600"
    command = [SCRIPTS / "tezgah", "consult", "--use", "cli:omp", "--timeout", seconds, "Why?"]
    with subprocess.Popen(
        command, env=machine.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as running:
        while not Path(machine.home / "pids").exists() and running.poll() is None:
            time.sleep(0.02)
        if ending != "timeout":
            running.send_signal(ending)
    assert running.returncode == (5 if ending == "timeout" else 130)
    assert not any(map(is_running, (machine.home / "pids").read_text().split()))


def test_an_answer_is_no_evidence_and_a_consulted_host_hears_no_contract(machine):
    agent = Agent(machine)
    agent.prompt()
    agent.edit("src/cart.py")
    agent.run("tezgah consult 'Do the tests pass?'", 0, "=== 12 passed in 0.10s ===")
    assert agent.stop("All tests pass.").blocks
    machine.env["TEZGAH_NESTED"] = "1"
    assert Agent(machine, "nested").start().text == ""
