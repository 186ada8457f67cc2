"""The twelve criteria of the badge's design, in order, and the ways in which a wait begins and ends."""

import json

import pytest
from click.testing import CliRunner

from tests.support import claude
from tests.support.agent import Agent
from tezgah_core.cli.commands import install
from tezgah_core.settings.config import update_config
from tezgah_core.status.mode import ends_on_question
from tezgah_core.status.settings import ELEMENTS

FIGURES = {
    "model": {"display_name": "Opus"},
    "context_window": {"used_percentage": 42},
    "rate_limits": {"five_hour": {"used_percentage": 10.4}, "seven_day": {"used_percentage": 3}},
}
USERS_LINE = {"statusLine": {"type": "command", "command": "echo mine"}}


def drawn(machine, cwd=None, env=None, **fields):
    payload = {"session_id": "s1", "cwd": str(cwd or machine.repo), **fields}
    return machine.hook("claude", "render", payload, env={"NO_COLOR": "1", **(env or {})}).rstrip("\n")


def set_by_agent(machine, agent, mode):
    agent.run(f"tezgah mode {mode}", effect=lambda: machine.tezgah("mode", mode))


def test_1_the_line_begins_with_the_presence_badge(machine):
    assert drawn(machine).startswith("tezgah · ")
    assert (
        Agent(machine)
        .render()
        .ansi.startswith("\x1b[7m\x1b[38;2;48;48;48m\x1b[48;2;242;193;78mtezgah\x1b[0m")
    )
    update_config(machine.places, status={"badge": {"foreground": "white", "background": "navy"}})
    assert Agent(machine).render().segments[0].colours == ("#ffffff", "#000080")


def test_2_a_stop_for_the_product_thinker_shows_in_the_line_and_the_board(machine):
    agent = Agent(machine)
    agent.prompt()
    set_by_agent(machine, agent, "product-thinker")
    agent.stop("Should guests be able to check out?")
    assert drawn(machine).startswith("waiting: product thinker · ")
    line, _, header, row, *_ = machine.tezgah().stdout.splitlines()
    assert line.startswith("waiting: product thinker")
    assert row[header.index("WAITING") :].startswith("product thinker")


def test_3_a_stop_for_the_facilitator_shows(machine):
    set_by_agent(machine, Agent(machine), "facilitator")
    assert drawn(machine).startswith("waiting: facilitator · ")


def test_4_a_mode_set_by_hand_shows_and_reaches_the_agent(machine):
    agent = Agent(machine)
    assert "Mode: managed" in agent.start().text
    machine.tezgah("mode", "product-thinker")
    assert "Mode: product-thinker" in agent.prompt().text
    assert drawn(machine).startswith("waiting: product thinker")
    assert machine.tezgah("mode").stdout == "product-thinker\n"
    machine.tezgah("mode", "managed")
    assert "Mode: managed" in agent.prompt().text
    assert "Mode:" not in agent.prompt().text


def test_5_outside_the_roots_the_users_own_line_runs(machine):
    machine.write(machine.home / ".claude/settings.json", json.dumps(USERS_LINE))
    claude.install(machine)
    assert drawn(machine, machine.make_repository(machine.home / "elsewhere")) == "mine"
    assert drawn(machine).startswith("tezgah")


def test_6_a_line_that_is_switched_off_adds_nothing(machine):
    machine.write(machine.home / ".claude/settings.json", json.dumps(USERS_LINE))
    claude.install(machine)
    update_config(machine.places, status={"enabled": False})
    assert drawn(machine) == "mine"


def test_7_with_no_surface_exactly_one_line_names_whose_answer_is_owed(machine):
    agent = Agent(machine, draws_status=False)
    agent.prompt()
    assert agent.stop("Which of the two do you want?").notice == "tezgah: waiting: facilitator"
    assert agent.stop("Which of the two do you want?").notice == ""
    assert json.loads(machine.tezgah("--json").stdout)["sessions"][0]["mode"] == "facilitator"


@pytest.mark.parametrize(("answers", "wired"), [("y\ny\nmodel", True), ("n", False)])
def test_8_the_installer_offers_the_line_and_wires_none_if_declined(machine, monkeypatch, answers, wired):
    monkeypatch.setattr(install, "on_terminal", lambda: True)
    done = CliRunner().invoke(install.command, ["--hosts", "claude"], input=f"\nguard\n\n{answers}\n\ny\n")
    assert done.exit_code == 0, done.output
    assert "whose turn it is and whether the work is proven" in done.output
    assert all(name in done.output for name in ELEMENTS) is wired
    assert ("statusLine" in (machine.home / ".claude/settings.json").read_text()) is wired


def test_9_the_row_has_every_element_in_order(machine):
    assert machine.tezgah("plan", "add", "Split the cart").returncode == 0
    parts = drawn(machine, **FIGURES).split(" · ")
    assert parts[:9] == [
        "tezgah",
        "unchecked",
        "shop",
        "main",
        "Opus",
        "ctx 42%",
        "5h 10%",
        "7d 3%",
        "plans 1",
    ]
    assert parts[9].startswith("v")
    assert [mark[:-1] for mark in parts[10].split()] == ["pony", "exec", "adhd"]
    assert [mark[:-1] for mark in parts[11].split()] == ["consult", "research", "graph", "orch", "judge"]
    assert parts[12].startswith("idx")


@pytest.mark.parametrize(
    ("field", "gone"),
    [("model", {"Opus"}), ("context_window", {"ctx 42%"}), ("rate_limits", {"5h 10%", "7d 3%"})],
)
def test_10_a_missing_field_drops_its_element(machine, field, gone):
    whole = drawn(machine, **FIGURES).split(" · ")
    rest = drawn(machine, **{name: value for name, value in FIGURES.items() if name != field}).split(" · ")
    assert gone <= set(whole)
    assert rest == [part for part in whole if part not in gone]


def test_11_a_weak_pair_is_refused_once_with_its_ratio(machine):
    default = Agent(machine).render().segments[0]
    update_config(machine.places, status={"badge": {"foreground": "#777777", "background": "#ffffff"}})
    agent = Agent(machine)
    assert agent.render().segments[0] == default
    assert "4.48:1" in agent.start().notice
    assert agent.prompt().notice == ""
    assert "4.48:1" in machine.tezgah("status").stderr


def test_12_the_badge_survives_a_narrow_terminal(machine):
    machine.tezgah("mode", "facilitator")
    assert drawn(machine, env={"COLUMNS": "26"}, **FIGURES) == "waiting: facilitator"


@pytest.mark.parametrize("key", ["evidence", "branch", "pony", "version"])
def test_an_element_can_be_hidden(machine, key):
    before = [segment.key for segment in Agent(machine).render().segments]
    update_config(machine.places, status={"hide": [key]})
    assert key in before
    assert key in ELEMENTS
    assert [segment.key for segment in Agent(machine).render().segments] == [k for k in before if k != key]


def test_the_agents_wait_ends_with_the_next_prompt_and_the_persons_does_not(machine):
    agent = Agent(machine)
    set_by_agent(machine, agent, "product-thinker")
    agent.prompt("Guests too.")
    assert agent.render().plain.startswith("tezgah")
    machine.tezgah("mode", "facilitator")
    agent.run("tezgah mode")
    agent.prompt("Go on.")
    assert agent.render().plain.startswith("waiting: facilitator")


def test_a_turn_that_ends_on_a_held_call_waits(machine):
    agent = Agent(machine, can_ask=False)
    agent.prompt()
    assert not agent.gate("git push --force origin main").passes
    agent.stop("The push was held.")
    assert agent.render().plain.startswith("waiting: facilitator")
    assert "allow " in machine.tezgah().stdout


def test_the_mode_is_kept_for_each_worktree(machine):
    other = machine.home / "Projects/side"
    machine.git("worktree", "add", "-q", other)
    machine.tezgah("mode", "facilitator")
    assert Agent(machine, "s2", cwd=other).render().plain.startswith("tezgah")


@pytest.mark.parametrize(
    ("reply", "asks"),
    [
        ("Shall I go on?", True),
        ("**Which one do you want?**\n", True),
        ("Which one?\n\n1. Keep it\n2. Drop it", True),
        ("Devam edeyim mi?", True),
        ("Why did it fail? The path was wrong.\n\nIt is fixed.", False),
        ("```\nx = a ? b : c?\n```", False),
        ("", False),
    ],
)
def test_a_closing_question_is_recognised(reply, asks):
    assert ends_on_question(reply) is asks
