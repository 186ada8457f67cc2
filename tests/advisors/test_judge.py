"""The judge, and route, triage, taste and the skill hint, which call it."""

import json
import time

import pytest

from tests.support.agent import Agent
from tezgah_core.advisors.judge import SUSPENSION_SECONDS, Judge, Question
from tezgah_core.advisors.route import route
from tezgah_core.advisors.spending import Judged
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.sdk.actions import EditFile
from tezgah_core.settings.config import update_config
from tezgah_core.workspace.store import open_workspace

QUESTIONS = {"risky": Question("Risky?"), "size": Question("How big?", {"small": None, "large": "days"})}
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
SCREEN = """\
- heading "Orders" [ref=e1]

- row "Order 7" [ref=e2]:
  - cell "7"
  - button "Cancel" [ref=e3]
- link "Help" [ref=e4]
"""


def ask(machine):
    return Judge(machine.scope(), "test").ask({"job": f"Use {TOKEN}"}, QUESTIONS)


def test_typesafe_is_asked_in_its_own_shape_and_the_cost_is_entered(machine, typesafe):
    typesafe.decide = lambda name, _: {"risky": 0.04, "size": "small"}[name]
    judged = ask(machine)
    assert (judged.odds, judged.choices) == ({"risky": 0.04}, {"size": "small"})
    assert typesafe.requests[0].body == {
        "model": "jev-latest",
        "state": {"job": "Use [redacted]"},
        "questions": {
            "risky": {"type": "noul", "instructions": "Risky?"},
            "size": {
                "type": "choice",
                "instructions": "How big?",
                "criteria": {"small": None, "large": "days"},
            },
        },
    }
    record = Ledger.open(machine.places).latest(Judged).record
    assert (record.model, record.usage.dollars) == ("jev-1", pytest.approx(0.000042))


def test_the_chat_fallback_drops_answers_that_were_not_asked_for_or_do_not_fit(machine, openrouter):
    answers = {"risky": {"type": "noul", "noul": 7}, "size": {"choice": "large"}, "extra": {"noul": 1}}
    openrouter.behave = lambda request: request.say(f"```json\n{json.dumps({'answers': answers})}\n```")
    judged = ask(machine)
    assert (judged.odds, judged.choices) == ({}, {"size": "large"})
    assert openrouter.requests[0].body["response_format"] == {"type": "json_object"}


@pytest.mark.parametrize(
    ("status", "attempts", "suspended"),
    [(500, 2, True), (401, 1, True), (402, 1, True), (400, 1, False), (200, 1, False)],
)
def test_a_failure_yields_nothing_and_may_suspend(
    machine, typesafe, monkeypatch, status, attempts, suspended
):
    typesafe.behave = lambda request: request.send({"answers": 3}, status)
    assert ask(machine).why_not
    assert len(typesafe.requests) == attempts
    ask(machine)
    assert (len(typesafe.requests) == attempts) is suspended
    later, asked = time.time() + SUSPENSION_SECONDS, len(typesafe.requests)
    monkeypatch.setattr(time, "time", lambda: later)
    ask(machine)
    assert len(typesafe.requests) > asked


def test_a_new_key_lifts_a_suspension_and_the_switch_stops_everything(machine, typesafe):
    typesafe.behave = lambda request: request.send({}, 401)
    ask(machine)
    machine.env["TYPESAFE_API_KEY"] = "another-key"
    ask(machine)
    machine.env["TYPESAFE_API_KEY"] = "a-third-key"
    machine.write(machine.places.config / "judge-off", "")
    ask(machine)
    assert len(typesafe.requests) == 2


@pytest.mark.parametrize(
    "brief", ["Add a MIGRATION", "Fix auth\ntokens", "rotate api_key", "Şemayı değiştir", TOKEN]
)
def test_a_delicate_brief_goes_to_the_frontier_and_is_not_sent(machine, typesafe, brief):
    assert route(machine.scope(), brief, "mechanical").tier == "frontier"
    assert typesafe.requests == []


def test_route_asks_the_judge_then_the_phase_then_the_default(machine, typesafe):
    typesafe.decide = lambda *_: "mechanical"
    done = machine.tezgah("route", "Rename the monkey gateway", "--phase", "plan")
    assert done.stdout.startswith("agent: tezgah-cheap\ntier: cheap\nwhy: ")
    assert typesafe.requests[0].body["state"] == {"task": "Rename the monkey gateway"}
    update_config(machine.places, providers=[])
    assert [route(machine.scope(), "Rename", phase).via for phase in ("plan", None)] == ["phase", "default"]
    assert machine.tezgah("route").returncode == 2


def test_a_refresh_flags_what_vanished_or_was_repriced(machine, openrouter):
    names = ["z-ai/glm-5.3-flash", "openai/gpt-6.1-sol", "anthropic/claude-opus-5.5"]
    rows = [{"id": name, "pricing": {"prompt": "0.1", "completion": "0.2"}} for name in names]
    openrouter.behave = lambda request: request.send({"data": rows})
    assert machine.tezgah("route", "--refresh", "--check").returncode == 0
    assert openrouter.requests[0].path == "/v1/models"
    rows.pop()
    rows[0]["pricing"]["prompt"] = "0.3"
    machine.tezgah("route", "--refresh")
    done = machine.tezgah("route", "--check")
    assert (done.returncode, done.stdout) == (1, f"{names[2]} has vanished\n{names[0]} was repriced\n")


@pytest.mark.parametrize(
    "saved",
    [
        SCREEN,
        "\ufeff" + SCREEN.replace("\n", "\r\n"),
        json.dumps(SCREEN),
        json.dumps({"content": [{"type": "text", "text": SCREEN}]}),
    ],
)
def test_triage_keeps_whole_units_that_pass(machine, typesafe, saved):
    typesafe.decide = lambda name, _: {"u1": 0.29, "u2": 0.9, "u5": 0.3}[name]
    machine.write("page.txt", saved)
    select = ("triage", "--select", "page.txt", "--task", "Cancel order 7", "--json")
    kept = json.loads(machine.tezgah(*select).stdout)["lines"]
    assert [(line["line"], line["ref"]) for line in kept] == [(2, "e2"), (3, None), (4, "e3"), (5, "e4")]


def test_triage_splits_a_large_screen_and_keeps_only_the_best(machine, typesafe):
    typesafe.decide = lambda name, _: 0.9 if name == "u555" else 0.5
    machine.write("page.txt", "".join(f'- link "Item {number}"\n' for number in range(600)))
    found = json.loads(machine.tezgah("triage", "--select", "page.txt", "--task", "Open it", "--json").stdout)
    assert (len(typesafe.requests), len(found["lines"]), found["lines"][-1]["line"]) == (3, 40, 555)


def test_triage_rates_one_component(machine, typesafe):
    typesafe.decide = lambda name, _: "focus" if name == "attention" else float(name == "error")
    machine.write("page.txt", SCREEN)
    found = json.loads(machine.tezgah("triage", "--states", "page.txt", "--component", "#2", "--json").stdout)
    assert [row["state"] for row in found["states"] if row["present"]] == ["focus", "error"]
    assert "Help" not in typesafe.requests[0].body["state"]["component"]
    assert machine.tezgah("triage", "--states", "page.txt", "--component", "absent").returncode == 2
    machine.write(machine.places.config / "triage-off", "")
    assert machine.tezgah("triage", "--states", "page.txt").returncode == 1


def test_taste_mines_rates_and_measures(machine, typesafe):
    def line(role, content):
        message = {"role": role, "content": content}
        return (
            json.dumps({"type": role, "sessionId": "old", "cwd": str(machine.repo), "message": message})
            + "\n"
        )

    write = {
        "type": "tool_use",
        "id": "t1",
        "name": "Bash",
        "input": {"command": "sed -i s/1/2/ src/cart.py"},
    }
    story = [
        line("user", "Fix the cart."),
        line("assistant", [write]),
        line("user", [{"type": "tool_result", "tool_use_id": "t1", "content": ""}]),
        line("user", f"Use tabs, and {TOKEN}"),
        line("user", "Thanks."),
    ]
    machine.write(machine.home / ".claude/projects/shop/old.jsonl", "".join(story))
    (row,) = map(json.loads, machine.tezgah("taste", "mine").stdout.splitlines())
    assert (row["prompt"], row["repo"], row["writes_in_turn"]) == (
        "Use tabs, and [redacted]",
        str(machine.repo),
        1,
    )

    typesafe.decide = lambda name, _: "preference" if int(name[1:]) < 10 else "defect"
    machine.write("rows.jsonl", "\ufeff" + f"{json.dumps(row)}\r\n\r\n" * 25)
    (share,) = json.loads(machine.tezgah("taste", "rate", "--in", "rows.jsonl", "--json").stdout)
    assert (share["preference"], len(typesafe.requests)) == (0.4, 2)
    machine.write("labels.jsonl", '{"label": "preference"}\n' * 5 + '{"label": "defect"}\n' * 20)
    measure = ("taste", "measure", "--samples", "rows.jsonl", "--labels", "labels.jsonl", "--json")
    assert json.loads(machine.tezgah(*measure).stdout)[0] == {
        "label": "preference",
        "precision": 0.5,
        "recall": 1,
        "support": 5,
    }
    machine.write("labels.jsonl", '{"label": "none"}\n{oops\n')
    done = machine.tezgah(*measure)
    assert (done.returncode, "labels.jsonl:2" in done.stderr) == (2, True)


def test_taste_is_captured_only_on_request(machine):
    signals, agent = open_workspace(machine.scope()) / "taste/signals.jsonl", Agent(machine)
    agent.prompt()
    assert not signals.exists()
    machine.write(machine.places.config / "taste-on", "")
    agent.prompt(f"Use {TOKEN}")
    agent.run(EditFile(machine.repo / "src/cart.py", "1", "2"))
    machine.write(".no-taste", "")
    agent.prompt()
    rows = [json.loads(line) for line in signals.read_text().splitlines()]
    assert [row["kind"] for row in rows] == ["prompt", "edit", "after"]
    assert rows[0]["prompt"] == "Use [redacted]"


def test_the_skill_hint_is_opt_in_and_tries_once(machine, typesafe):
    typesafe.decide = lambda name, _: "rl-env" if name == "skill" else 0.9
    agent = Agent(machine)
    agent.prompt()
    assert typesafe.requests == []
    machine.write(machine.places.config / "skill-suggest-on", "")
    assert "`rl-env`" in agent.prompt().text
    typesafe.behave = lambda request: request.send({}, 500)
    assert "hint" not in agent.prompt().text
    assert len(typesafe.requests) == 2
