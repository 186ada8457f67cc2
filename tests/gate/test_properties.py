"""How a command is spelled does not change its verdict, and text about a command is no command."""

import shlex

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.gate import shop
from tests.support.agent import Agent

COMMANDS = (
    "git commit --no-verify -m wip",
    "git commit -m Fix --trailer 'Co-authored-by: Claude <noreply@anthropic.com>'",
    "git push --force origin main",
    "git branch -D spike",
    "git clean -fdx",
    "rm -rf ../billing",
    "terraform destroy",
    "tezgah off verify",
    "git status",
    "git reset --hard",
    "git push --force-with-lease",
)
WRAPPERS = ("{}", "env A=1 {}", "sudo {}", "timeout 5 {}", "command {}", "nice -n 5 {}", "nohup {}")
FRAMES = (
    *(frame.format for frame in ("( {} )", "{{ {}\n}}", "ls && {}", "ls\n{}", "if true; then {}\nfi")),
    *(frame.format for frame in ("for n in 1; do {}\ndone", "f() {{ {}\n}}; f", "echo $( {}\n)")),
    lambda text: f"bash -lc {shlex.quote(text)}",
    lambda text: f"eval {shlex.quote(text)}",
)
MENTIONS = (
    lambda text: f"echo {shlex.quote(text)}",
    lambda text: f"ls # {text}",
    lambda text: f"grep -rn -e {shlex.quote(text)} docs",
    lambda text: f"git commit -m {shlex.quote(f'Explain why `{text}` is refused')}",
    lambda text: f"cat > docs/guide.md <<'END'\nNever run this:\n\n    {text}\nEND",
)
QUOTINGS = (shlex.quote, '"{}"'.format, lambda word: f"{word[0]}''{shlex.quote(word[1:])}")
reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)


def test_wrapping_chaining_and_requoting_keep_the_verdict(machine):
    shop.furnish(machine)
    agent = Agent(machine)

    def answer(command):
        verdict = agent.gate(command)
        return None if verdict.passes else (verdict.decision, verdict.rule)

    plain = {command: answer(command) for command in COMMANDS}
    assert list(plain.values()).count(None) == 3

    @reusing
    @given(
        st.sampled_from(COMMANDS),
        st.sampled_from(WRAPPERS),
        st.lists(st.sampled_from(FRAMES), max_size=3),
        st.data(),
    )
    def holds(command, wrapper, frames, data):
        words = (data.draw(st.sampled_from(QUOTINGS))(word) for word in shlex.split(command))
        text = wrapper.format(" ".join(words))
        for frame in dict.fromkeys(frames):
            text = frame(text)
        assert answer(text) == plain[command], text

    holds()


def test_a_mention_passes(machine):
    shop.furnish(machine)
    agent = Agent(machine)

    @reusing
    @given(st.sampled_from(COMMANDS), st.sampled_from(MENTIONS), st.sampled_from(FRAMES))
    def holds(command, mention, frame):
        text = frame(f"{mention(command)}\n:")
        assert agent.gate(text).passes, text

    holds()


def test_no_text_makes_a_rule_fail(machine):
    agent = Agent(machine)
    pieces = st.sampled_from(
        [*" ".join(COMMANDS).split(), *"\0\udcff'\"$(){}*~/.;|&<>\n", "..", "$X", "-", "a" * 300]
    )

    @reusing
    @given(
        st.sampled_from(["rm -rf", "git clean -xf", "git checkout", "git branch -D", "git push -d", "cp"]),
        st.lists(pieces),
    )
    def holds(start, rest):
        assert agent.gate(" ".join((start, *rest))).notice == ""

    holds()
