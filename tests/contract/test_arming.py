import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agent import Agent
from tezgah_core.contract.arming import Armed
from tezgah_core.contract.budget import KEPT, fit, size
from tezgah_core.contract.constraints import constraints_in
from tezgah_core.contract.kit import build_kit
from tezgah_core.contract.listing import rule_rows
from tezgah_core.evidence.ledger import Ledger
from tezgah_core.runtime.dispatch import Request, dispatch
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.events import Start
from tezgah_core.sdk.extensions import Band
from tezgah_core.sdk.samples import Scene
from tezgah_core.settings.features import feature_states
from tezgah_core.settings.trust import trust

VAGUE = "Make the checkout page look better"


def test_the_defaults_fit_their_byte_limits(machine, agent):
    assert 1_500 < size(agent.start().text) <= 3_000
    assert 50 < size(agent.prompt("Fix the rounding in total()").text) <= 400
    assert sum(size(skill.name + skill.description) for skill in build_kit(machine.scope()).skills) <= 2_800


def test_a_rule_comes_in_full_once_and_again_after_compaction(agent):
    agent.start()
    assert "3-7 criteria" in agent.prompt(VAGUE).text
    second = agent.prompt(VAGUE).text
    assert "Spec:" in second and "3-7 criteria" not in second
    assert "Whole ask" in agent.start(Start.COMPACTED).text
    assert "3-7 criteria" in agent.prompt(VAGUE).text


def test_the_ledger_notes_what_a_prompt_armed_and_not_its_words(machine, agent):
    agent.prompt(VAGUE)
    record = Ledger.open(machine.places).latest(Armed, session="s1").record
    assert record.rules == ("spec",) and "checkout" not in repr(record)


@pytest.mark.parametrize(
    ("switch", "gone"),
    [
        ("verify-off", "Integrity"),
        ("exec-mode.off", "Language"),
        ("ponytail-auto.off", "Minimal code"),
        ("adhd-off", "Shape"),
        ("consent-off", "irreversible"),
        ("attribution-off", "Attribution"),
        ("lang-off", "Identifiers"),
        ("workspace-off", "Workspace"),
        ("spec-off", "checkable criteria"),
        ("research-off", "product-analysis"),
        ("orchestrate-off", "subagent each"),
        (".no-graph", "callers"),
        (".no-lessons", "Lessons"),
        (".no-ponytail", "Minimal code"),
    ],
)
def test_a_switch_or_mark_removes_its_text(machine, agent, switch, gone):
    assert gone in agent.start().text
    machine.write((machine.repo if switch[0] == "." else machine.places.config) / switch, "")
    assert gone not in agent.start().text
    assert switch in [row.off_because for row in rule_rows(machine.scope())]


def test_a_change_in_mid_session_is_announced_once(machine, agent, cli):
    agent.start()
    machine.write(machine.places.config / "adhd-off", "")
    cli("pony", "ultra")
    text = agent.prompt().text
    assert "turned off the adhd rule" in text and "Minimal code (ultra)" in text
    assert "adhd" not in agent.prompt().text


def test_reminder_off_silences_prompts(machine, agent):
    machine.write(machine.places.config / "reminder-off", "")
    assert agent.prompt(VAGUE).text == ""


def test_a_rule_without_its_tool_says_so(machine, configure, program):
    prompt = "Should we migrate to Postgres? And who calls total?"
    text = Agent(machine, "a").prompt(prompt).text
    assert "no provider is enabled" in text and "codegraph is not installed" in text
    assert "tezgah consult" not in text and feature_states(machine.scope())["graph"] == "missing"
    configure(providers=["openrouter"])
    program("codegraph")
    text = Agent(machine, "b").prompt(prompt).text
    assert "tezgah consult" in text and "codegraph callers" in text


def test_the_language_and_attribution_settings_reach_the_text(agent, configure):
    configure(reply_language="tr", attribution="require Assisted-by: AI")
    text = agent.start().text
    assert "EVERY reply in Turkish" in text and "`Assisted-by: AI`" in text and "never credit" not in text
    assert "reply in Turkish" in agent.prompt().text
    configure(attribution="allow")
    assert "Attribution" not in agent.start().text


def test_guard_keeps_only_the_guards(machine, agent, cli):
    cli("profile", "guard")
    text, kit = agent.start().text, build_kit(machine.scope())
    assert "Integrity" in text and not any(word in text for word in ("Minimal", "Shape", "Language", "skill"))
    assert "Spec" not in agent.prompt(VAGUE).text
    assert (kit.skills, kit.subagents, kit.commands) == ((), (), ())


def test_the_user_adds_replaces_and_empties_rules(machine, agent):
    rules = machine.places.config / "rules"
    machine.write(rules / "tabs.md", "\ufeffIndent with tabs.\r\n\r\n## Why\r\nThe linter.")
    machine.write(rules / "adhd.md", "Answer in haiku.")
    machine.write(rules / "ponytail.md", "")
    machine.write(rules / "spec.md", "Ask for a mock-up.")
    machine.write(rules / "sql.md", "---\nWhen: [migration, 'şema']\n---\nWrite the down migration too.")
    machine.write(rules / "broken.md", "---\nwhen: [a\n---\nNever shown.")
    started = agent.start()
    assert "Indent with tabs.\n\n## Why\nThe linter." in started.text and "haiku" in started.text
    assert not any(word in started.text for word in ("Shape:", "Minimal", "down migration", "Never shown"))
    assert "broken.md:2:" in started.notice
    assert "down migration" in agent.prompt("SEMAYI guncelle").text
    assert "mock-up" in agent.prompt(VAGUE).text


def test_a_teams_rule_waits_for_trust(machine, agent):
    files = [machine.write("tezgah.toml", 'rules = ["team.md"]\n'), machine.write("team.md", "Use pnpm.")]
    started = agent.start()
    assert "pnpm" not in started.text and "tezgah trust" in started.notice
    for file in files:
        trust(machine.scope(), file)
    assert "Use pnpm." in agent.start().text
    machine.write("team.md", "Use yarn, which nobody agreed to.")
    assert "yarn" not in agent.start().text


def test_a_hosts_cap_holds_and_the_user_hears_what_was_cut(machine):
    machine.write(machine.places.config / "rules/long.md", "A long rule.\n" * 900)
    started = Agent(machine, context_limit=4_000).start()
    assert size(started.text) <= 4_000 and "Workspace:" in started.text
    assert "user rule long" in started.notice


@given(
    st.lists(st.tuples(st.text("aş\n", max_size=60), st.sampled_from([0, 50, KEPT])), max_size=8),
    st.integers(0, 200),
    st.integers(0, 300),
)
def test_fitting_never_passes_the_cap_or_loses_a_band_in_silence(parts, budget, cap):
    bands = [Band(str(number), text, priority) for number, (text, priority) in enumerate(parts)]
    fitted = fit(bands, budget, cap)
    assert size(fitted.text) <= cap
    assert all(band in fitted.bands or band.name in fitted.dropped for band in bands if band.text)
    if all(band.priority < KEPT for band in bands):
        assert size(fitted.text) <= budget


def test_the_lowest_priority_is_dropped_first():
    bands = [Band("low", "a" * 10, 1), Band("core", "b" * 10, KEPT), Band("high", "c" * 10, 9)]
    assert fit(bands, 25, 100).dropped == ("low",)
    assert fit(bands, 5, 100).text == "b" * 10


@pytest.mark.parametrize(
    ("prompt", "pinned"),
    [
        ("Fix the cart. Don't touch the tests.", ["Don't touch the tests."]),
        ("Ask me before adding a dependency", ["Ask me before adding a dependency"]),
        ("Sepeti düzelt. Testlere dokunma.", ["Testlere dokunma."]),
        ("Bana sormadan push yapma", ["Bana sormadan push yapma"]),
        ("I don't know why it fails. Don't worry about style.", []),
        ('The banner should say "do not refresh".', []),
        ("```\n# never call this\n```\n> do not reply", []),
        ("Why do the totals never match?", []),
    ],
)
def test_which_sentences_are_pinned(prompt, pinned):
    assert constraints_in(prompt) == pinned


def test_compaction_restores_constraints_and_the_state_of_the_work(machine, agent):
    agent.start()
    agent.prompt("Fix the cart. Never edit the lockfile.")
    agent.run("pytest", 1, "1 failed in 0.1s")
    agent.edit("src/cart.py")
    machine.git("commit", "-qam", "Round the total")
    text = agent.start(Start.COMPACTED).text
    expected = (
        "Integrity",
        "Never edit the lockfile.",
        "src/cart.py",
        "edited since",
        "pytest",
        "Round the total",
    )
    assert [part for part in expected if part not in text] == []


def test_a_subagent_gets_the_short_form_with_the_users_constraints(machine, agent):
    agent.prompt("Do not push.")
    text = Agent(machine, agent="worker").start().text
    assert size(text) < 1_000 and "Do not push." in text and "Claim only" in text


def test_slash_commands_are_applied_by_the_hook(machine, agent, cli):
    agent.start()
    answer = agent.prompt("/tezgah:ponytail ULTRA")
    assert "Minimal code (ultra)" in answer.text and "ultra" in answer.notice and "ultra" in cli("pony")
    assert "no longer applies" in agent.prompt("/tezgah:adhd off").text
    assert "Nothing was changed" in agent.prompt("/tezgah:adhd maybe").notice
    agent.prompt("What does /tezgah:adhd on do?")
    Agent(machine, agent="worker").prompt("/tezgah:adhd on")
    assert (machine.places.config / "adhd-off").exists()
    command = next(one for one in build_kit(machine.scope()).commands if one.name == "adhd")
    assert "Shape:" in agent.prompt(command.text.replace("$ARGUMENTS", "")).text


@pytest.mark.parametrize("command", ["pony off", "profile guard", "profile --language tr", "lesson remove 1"])
def test_an_agent_cannot_drop_a_rule(agent, command):
    assert agent.gate(f"tezgah {command}").rule == "control"


@pytest.mark.parametrize("host", ["omp", "claude", "codex", "cursor", "opencode", "dsh"])
def test_every_host_delivers_the_core_and_arms_the_same_rules(machine, tmp_path, host):
    scene = Scene("s1", machine.repo, tmp_path, "call", "ls", prompt=f"{VAGUE}. Who calls total?")
    samples = installed().host(host).info.samples(scene)
    requests = (
        Request(host, spec, json.dumps(payload).encode(), machine.repo, machine.env, str(number))
        for number, (spec, payload) in enumerate((*samples.start, *samples.prompt))
    )
    replies = "".join(dispatch(installed(), request) for request in requests)
    assert "Whole ask" in replies and "3-7 criteria" in replies
    assert Ledger.open(machine.places).latest(Armed).record.rules == ("spec", "graph")


def test_the_command_prints_exactly_what_a_session_gets(machine, agent, cli):
    cli("plan", "add", "Fix totals", "--next", "Read cart.py")
    assert cli("contract") == agent.start().text + "\n"
    text = agent.prompt(VAGUE).text
    shown = json.loads(cli("contract", "--prompt", VAGUE, "--json"))
    assert (shown["text"], shown["bytes"], shown["armed"]) == (text, size(text), ["spec"])
