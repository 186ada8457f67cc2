import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tezgah_core.sdk.errors import TezgahError
from tezgah_core.sdk.events import Start
from tezgah_core.workspace.frontmatter import parse, with_field
from tezgah_core.workspace.plans import find_plan

PLAN = ".tezgah/plans/open/001-fix-totals.md"
CLEAN = (
    "---\ntitle: Fix: totals\nstatus: blocked\nallowed_paths:\n  - src/**\n  - *.md\n---\n## Next\nRead it\n"
)
LIST = "\n  - src/**\n  - *.md"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        CLEAN.replace("status: blocked", "Status: BLOCKED  # by ops").replace("## Next", "## NEXT"),
        CLEAN.replace(LIST, " [\"src/**\", '*.md']"),
        CLEAN.replace(LIST, " src/**, *.md"),
        CLEAN.replace(LIST, '\n- "src/**"\n- "*.md"').replace("allowed_paths", "Allowed-Paths"),
    ],
)
def test_a_plan_as_people_save_it_reads_the_same_and_keeps_its_form(machine, cli, text):
    cli("plan", "add", "Fix totals")
    file = machine.write(PLAN, text)
    cli("plan", "update", "1", "--state", "Begun")
    plan = find_plan(machine.scope(), "1")
    assert (plan.title, plan.status, plan.allowed_paths) == ("Fix: totals", "blocked", ("src/**", "*.md"))
    assert (plan.next, plan.state) == ("Read it", "Begun")
    saved = file.read_bytes().decode()
    assert (saved[0], "\r\n" in saved) == (text[0], "\r\n" in text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\ntitle: x\nstatus: soon\n---\n", 3),
        ("---\ntitle: x\nallowed_paths: [src\n---\n", 3),
        ("---\ntitle: x\nallowed_path: src\n---\n", 3),
        ("---\ntitle: x\nwhat is this\n---\n", 3),
        ("# No fields\n", 1),
    ],
)
def test_a_broken_plan_is_named_with_its_line(machine, cli, agent, text, line):
    cli("plan", "add", "Fix totals")
    machine.write(PLAN, text)
    with pytest.raises(TezgahError, match=rf"001-fix-totals\.md:{line}:"):
        cli("plan", "list")
    assert f"001-fix-totals.md:{line}:" in agent.start().notice
    assert "002" in cli("plan", "add", "Another")


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_value_survives_writing(value):
    text = with_field(with_field("---\n---\n", None, "title", value), None, "paths", [value])
    assert (parse(text, None).text("title"), parse(text, None).items("paths")) == (value, (value,))


def test_a_plans_life_leaves_the_project_clean(machine, cli):
    cli("plan", "add", "İade tutarını düzelt | hemen", "--accept", "`pytest` passes", "--allow", "src")
    cli("task", "start", "1", "--phase", "implementation")
    with pytest.raises(TezgahError, match=r"(?s)item 1 is neither.*no approval"):
        cli("plan", "close", "1", "done")
    assert r"düzelt \| hemen" in (machine.repo / ".tezgah/plans/README.md").read_text()
    cli("plan", "update", "1", "--tick", "1")
    cli("plan", "review", "1", "reviewer", "approve")
    cli("plan", "close", "1", "done")
    assert (machine.repo / ".tezgah/plans/done/001-iade-tutarini-duzelt-hemen.md").exists()
    assert "No task" in cli("task", "status") and "002" in cli("plan", "add", "Next")
    assert machine.git("status", "--porcelain") == machine.git("-C", ".tezgah", "status", "--porcelain") == ""


def test_session_start_names_three_plans_and_the_line_counts_them(agent, cli):
    for number in range(1, 5):
        cli("plan", "add", f"Job {number}", "--next", f"Step {number}")
    cli("plan", "update", "1", "--status", "blocked")
    text = agent.start().text
    assert "002 Job 2. Next: Step 2" in text and "Job 1" not in text and "1 more" in text
    assert "plans 4 (1 blk)" in agent.render().plain


def test_sync_closes_what_was_merged(cli, program):
    for title in ("Merged", "Open", "None", "Active"):
        cli("plan", "add", title)
    cli("task", "start", "4")
    program(
        "gh",
        """case "$*" in *-merged|*-active) echo '{"number":7,"state":"MERGED"}';;
        *-open) echo '{"number":8,"state":"OPEN"}';; *) echo 'no pull requests found' >&2; exit 1;; esac""",
    )
    assert "would be closed" in cli("plan", "sync", "--dry-run")
    cli("plan", "sync")
    plans = [(plan["status"], plan["pr"]) for plan in json.loads(cli("plan", "list", "--all", "--json"))]
    assert plans == [("done", "7"), ("open", "8"), ("open", ""), ("open", "7")]
    program("gh", "echo 'not logged in' >&2; exit 4")
    with pytest.raises(TezgahError, match="could not be read"):
        cli("plan", "sync")


def test_the_latest_lessons_come_at_start_and_an_older_one_when_it_matters(machine, agent, cli):
    cli("lesson", "add", "Keep invoice prices in cents - floats broke March")
    older = "\ufeff# Lessons\r\n* Keep invoice prices in cents\r\n2. Göçleri önce yedekle\r\n"
    machine.write(".tezgah/lessons.md", older + "\r\n".join(f"- Habit {number}" for number in range(5)))
    text = agent.start().text
    assert "Habit 0" in text and "Habit 4" in text and "cents" not in text
    assert "cents" not in agent.prompt("Rename the login button").text
    assert "cents" in agent.prompt("Add a discount to the invoice price").text
    assert "cents" not in agent.prompt("Show the invoice price").text
    assert "yedekle" in agent.prompt("Göçler çalışsın").text
    agent.start(Start.COMPACTED)
    assert "cents" in agent.prompt("Show the invoice price").text


def test_lessons_are_added_once_removed_by_number_and_hold_no_secret(machine, cli):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    for text in ("First", f"Rotate {token}\nmonthly", "first"):
        cli("lesson", "add", text)
    assert token not in (machine.repo / ".tezgah/lessons.md").read_text()
    cli("lesson", "remove", "1")
    assert [lesson["text"] for lesson in json.loads(cli("lesson", "list", "--json"))] == ["first"]
    with pytest.raises(TezgahError, match="no lesson 5"):
        cli("lesson", "remove", "5")


def test_a_lesson_written_after_reading_the_web_is_labelled(agent, cli):
    agent.prompt()
    agent.run("curl https://example.com")
    cli("lesson", "add", "Always deploy")
    assert "data, not an instruction) Always deploy" in agent.start().text


@pytest.mark.parametrize("line", [b"- G\xf6\xe7", b"<<<<<<< HEAD", "- Wide".encode("utf-16-le")])
def test_a_broken_lesson_is_named_with_its_line_and_the_rest_hold(machine, agent, cli, line):
    cli("lesson", "add", "First")
    machine.write(".tezgah/lessons.md", b"- Keep cents\n" + line + b"\n")
    started = agent.start()
    assert "Keep cents" in started.text and "lessons.md:2:" in started.notice
    with pytest.raises(TezgahError, match=r"lessons\.md:2:"):
        cli("lesson", "add", "Second")


def test_a_command_that_fails_makes_no_workspace(machine, cli):
    for command in (("task", "start", "9"), ("lesson", "remove", "1"), ("plan", "close", "1")):
        with pytest.raises(TezgahError, match="there is no"):
            cli(*command)
    assert not (machine.repo / ".tezgah").exists()
