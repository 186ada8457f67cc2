import json
import re
import time

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from wcwidth import wcswidth

from tests.support.agent import Agent
from tezgah_core.evidence.ledger import Ledger, Origin
from tezgah_core.evidence.visit import Fault
from tezgah_core.sdk.actions import CallMcp, LoadSkill, Spawn
from tezgah_core.sdk.events import Outcome, ToolResult
from tezgah_core.sdk.status import Tone

PASSED = "=== 12 passed in 0.10s ==="
FAILED = "=== 2 failed, 10 passed in 0.10s ==="


def shown(agent, key, **known):
    return next((segment for segment in agent.render(**known).segments if segment.key == key), None)


def test_the_evidence_mark_follows_checks_and_edits(machine):
    agent = Agent(machine)
    assert shown(agent, "evidence").text == "unchecked"
    agent.run("pytest", 1, FAILED)
    assert shown(agent, "evidence").text == "failing 2"
    agent.edit("src/cart.py")
    assert shown(agent, "evidence").text == "stale"
    agent.run("pytest", 0, PASSED)
    assert shown(agent, "evidence").text == "passed 12"
    agent.edit("README.md")
    assert shown(agent, "evidence").text == "passed 12"


def test_an_outside_edit_shows_in_a_later_redraw_and_at_once_in_the_command(machine):
    agent = Agent(machine)
    agent.run("pytest", 0, PASSED)
    machine.write("src/cart.py", "edited = True\n")
    deadline = time.monotonic() + 60
    while shown(agent, "evidence").text != "stale":
        assert time.monotonic() < deadline
        time.sleep(0.1)
    machine.git("checkout", "--", "src/cart.py")
    assert " · passed 12 · " in machine.tezgah("status").stdout


def test_marks_light_up_when_they_are_used(machine):
    agent = Agent(machine)
    agent.start()
    assert [shown(agent, key).text for key in ("pony", "exec", "orch")] == ["pony○", "exec✓", "orch○"]
    agent.run("echo 'tezgah research status'")
    assert shown(agent, "research").text != "research✓"
    for action in (
        LoadSkill("tezgah:ponytail"),
        Spawn(),
        CallMcp("codegraph", "explore"),
        "tezgah research status",
    ):
        agent.run(action)
    assert {shown(agent, key).text[-1] for key in ("pony", "orch", "graph", "research")} == {"✓"}
    assert shown(Agent(machine, "other"), "pony").text == "pony○"
    machine.write(".no-ponytail", "")
    assert shown(agent, "pony").text == "pony✗"


def test_a_mark_that_the_host_cannot_see_is_dim(machine):
    mark = shown(Agent(machine, sees_skills=False), "adhd")
    assert (mark.text, mark.tone) == ("adhd", Tone.DIM)


def test_faults_follow_the_badge_and_outlast_every_other_element(machine):
    agent = Agent(machine)
    for _ in range(3):
        agent.harness().record(ToolResult(agent.call("ls"), Outcome.exited(0)))
    Ledger.open(machine.places).add(Origin(str(machine.repo), "neutral", "s1"), Fault("boom"))
    assert agent.render().plain.startswith("tezgah · gate✗ crash✗ · unchecked")
    assert agent.render(width=22).plain == "tezgah · gate✗ crash✗"
    agent.run("ls")
    assert shown(agent, "gate") is None


def test_a_narrower_line_uses_icons(machine):
    agent = Agent(machine)
    line = agent.render(width=len(agent.render().plain) - 1).plain
    assert "✂○ ▶✓ ◎○" in line


def test_names_are_shown_as_text_and_secrets_are_not_shown(machine):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    machine.git("checkout", "-qb", f"fix/{token}")
    line = Agent(machine).render(model="\x1b]0;owned\x07\nOpus\u202e").plain
    assert "\\x1b]0;owned\\x07\\nOpus\\u202e" in line
    assert token not in line


def test_a_detached_head_shows_its_commit(machine):
    machine.git("checkout", "-q", "--detach")
    assert shown(Agent(machine), "branch").text == machine.git("rev-parse", "HEAD")[:7]


def test_the_variables_change_the_drawing(machine):
    agent = Agent(machine)
    dark = agent.render().ansi
    busy = {"frame": 3, "tool": "bash", "seconds": 4}
    assert shown(agent, "activity", **busy).text == "⠸ bash 4s"
    machine.env["COLORFGBG"] = "0;15"
    assert agent.render().ansi == agent.render(light_theme=True).ansi != dark
    machine.env.update(TEZGAH_STATUS_COLOR="0", TEZGAH_STATUS_ANIMATE="0", TEZGAH_STATUS_LEGEND="1")
    line = agent.render(**busy)
    assert "\x1b" not in line.ansi
    assert "bash" not in line.ansi
    assert line.ansi.endswith(line.legend)


def test_a_broken_setting_gives_the_default_line_and_one_message(machine):
    default = machine.tezgah("status").stdout
    machine.write(machine.places.config / "config.json", '{"status": {"badge": 7}}')
    done = machine.tezgah("status")
    assert done.stdout == default
    assert len(done.stderr.splitlines()) == 1
    assert "status" in done.stderr


def test_status_stores_nothing_and_says_where_it_does_not_guard(machine):
    assert json.loads(machine.tezgah("status", "--json").stdout)["mode"] == "managed"
    assert "unguarded here" in machine.tezgah("status", machine.home).stdout
    assert "tezgah install" in machine.tezgah().stdout
    assert not machine.places.state.exists()


def test_the_board_lists_sessions_of_every_repository_with_those_that_wait_first(machine):
    first = Agent(machine, "first")
    first.prompt()
    first.stop("Which one?")
    second = Agent(machine, "second", cwd=machine.make_repository(machine.home / "Projects/blog"))
    second.run("pytest", 1, FAILED)
    second.gate("git commit --no-verify -m wip")
    one, two = json.loads(machine.tezgah("--json").stdout)["sessions"]
    assert (one["id"], one["mode"], one["last_refusal"]) == ("first", "facilitator", None)
    assert (two["evidence"]["text"], two["last_refusal"]["rule"]) == ("failing 2", "shortcut")


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    width=st.integers(10, 200),
    model=st.text(max_size=120),
    branch=st.text(st.characters(exclude_categories=["Cs"]), max_size=120),
    tool=st.none() | st.text(st.sampled_from("a界👩\u200d\ufe0f❤\u0301\x1b"), max_size=40),
    percent=st.none() | st.floats(),
)
def test_the_line_fits_and_starts_with_the_badge(machine, width, model, branch, tool, percent):
    if not machine.places.state.exists():
        machine.tezgah("mode", "product-thinker")
    machine.write(".git/HEAD", f"ref: refs/heads/{branch}\n")
    line = Agent(machine).render(width=width, model=model, context_percent=percent, frame=0, tool=tool)
    assert 0 < wcswidth(line.plain) <= width
    assert line.plain.startswith("waiting: product thinker"[:width])
    assert re.sub("\x1b\\[[0-9;]*m", "", line.ansi) == line.plain
