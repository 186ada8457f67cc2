"""Laws that hold for any command, the limits, and agreement with real bash."""

import itertools
import random
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shell import fuzz
from tests.support.reading import ENV, read, run_of
from tezgah_core.sdk.effects import Status

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
arguments = st.lists(st.text("ab -'\"\\$`#;&|<>(){}[]*~=!\né", max_size=8), max_size=4)
WRAPPINGS = [
    lambda c: f"true && {c}",
    lambda c: f"( {c}\n)",
    lambda c: f"{{ {c}\n}} 2>&1 | cat",
    lambda c: f"if true; then {c}\nfi",
    lambda c: f'x="$( {c}\n)"',
    lambda c: f"sudo env A=1 nice -n 5 bash -lc {shlex.quote(c)}",
    lambda c: f"eval {shlex.quote(c)}",
    lambda c: f"printf %s {shlex.quote(c)} | sh",
    lambda c: f"sh <<'E{len(c)}'\n{c}\nE{len(c)}\ntrue",
]
QUOTINGS = [
    shlex.quote,
    lambda word: '"' + "".join("\\" * (c in '$`"\\') + c for c in word) + '"',
    lambda word: "".join("$'\\n'" if c == "\n" else "\\" + c for c in word) or "''",
]
# Only `show`, `echo` and `printf` can run in what these make.
ATOMS = [
    *(
        "a",
        "b.c",
        "-x",
        "1",
        "=",
        "==",
        ":",
        "/",
        "é",
        "%",
        "+",
        "@",
        ",",
        "{}",
        "{a,b}",
        "{1..3}",
        "{x,{y,z}}",
    ),
    *(
        "''",
        '""',
        "'a b'",
        '"a  b"',
        "\\ ",
        "\\'",
        '\\"',
        "\\\\",
        "\\$",
        "x#",
        "a\\\nb",
        "$'a\\tb'",
        '"\\a\\$"',
    ),
    *(
        "${V}",
        '"$V"',
        '" $V "',
        '"a\n$V"',
        "${E}",
        '"$E"',
        "${E:-d}",
        "${V%w}",
        '"$HOME"',
        "~/",
        "[",
        "]",
        "}",
    ),
    *("$(echo p q)", '"$(echo p  q)"', "`echo r`", "\"$(printf '%s-' 1 2)\"", '"${A[@]}"', '"$"', "'$V'"),
]
PRELUDE = "set -f; V='v w'; E=; A=(1 '2 3')\n"


@seeded
@given(arguments, st.sampled_from(QUOTINGS), st.lists(st.sampled_from(WRAPPINGS), max_size=3))
def test_requoting_and_wrapping_keep_a_command(words, quote, wrappings):
    command = " ".join(["git", *map(quote, words)])
    for wrap in wrappings:
        command = wrap(command)
    assert run_of(command, "git").arguments == tuple(words)


@seeded
@given(st.sampled_from(fuzz.SEEDS), st.sampled_from(QUOTINGS))
def test_a_command_in_a_message_comment_or_document_is_text(command, quote):
    comment = "".join(f"# {line}\n" for line in command.split("\n"))
    for text in (f"note -m {quote(command)}", f"{comment}note", f"note <<'DOC'\n{command}\nDOC"):
        assert [effect.program for effect in read(text).effects] == ["note"]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_words_are_those_of_real_bash(tmp_path):
    chance = random.Random(1)
    lines = [
        "show " + " ".join("".join(chance.choices(ATOMS, k=chance.randint(1, 3))) for _ in range(3))
        for _ in range(2000)
    ]
    script = "show() { for w; do printf '%s\\0' \"$w\"; done; printf '\\1'; }\n" + PRELUDE + "\n".join(lines)
    done = subprocess.run(
        [shutil.which("bash")], input=script.encode(), env=ENV, cwd=tmp_path, capture_output=True, check=True
    )
    real = [tuple(shown.split("\0")[:-1]) for shown in done.stdout.decode().split("\1")[:-1]]
    ours = [
        next((run.arguments for run in read(PRELUDE + line).runs if run.path == "show"), None)
        for line in lines
    ]
    assert [row for row in zip(lines, ours, real, strict=True) if row[1] != row[2]] == []


def test_mangled_text_is_never_read_only_when_incomplete():
    chance = random.Random(1)
    for _ in range(1000):
        reading = fuzz.read(fuzz.mangled(chance), chance)
        assert reading.complete or not reading.read_only


def test_threads_read_alike():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, fuzz.SEEDS * 10)) == [read(seed) for seed in fuzz.SEEDS] * 10


LIMITS = {
    "KiB of shell text": "echo " + "a" * 200_000,
    "levels deep": "echo " + "$(echo " * 40 + ")" * 40,
    "levels": "eval " * 50 + "ls",
    "commands": "a;" * 6000,
    "pipes": "a|" * 600 + "a",
    "expansions": "cat <<E\n" + "$x " * 200_000 + "\nE",
    "MiB of text": "x=aaaaaaaa;" + "x=$x$x;" * 40,
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_call_past_a_limit_is_told_what_to_do(limit):
    reading = read(LIMITS[limit])
    assert limit in reading.over_limit
    assert "in a file" in reading.over_limit
    assert not reading.read_only


def test_a_large_quoted_heredoc_is_read_whole():
    body = "$x `y` 'z\n" * 1_600_000
    assert read(f"cat > f <<'E'\n{body}E").writes[0].text == body


def generated_script(chance, numbers, depth=0):
    """Numbered `t` commands, joined in every way. `t N` fails when N is $FAIL."""
    if depth == 3 or chance.random() < 0.3:
        return f"t {next(numbers)}" + chance.choice(
            ("", "", " >/dev/null", " 2>&1", " <<< x", " a=b [ ==x ]")
        )
    shape = chance.choice(SHAPES)
    return shape.format(*(generated_script(chance, numbers, depth + 1) for _ in range(shape.count("{}"))))


SHAPES = [
    *(
        "{} && {}",
        "{} || {}",
        "{}; {}",
        "{}\n{}",
        "{} | {}",
        "( {} )",
        "{{ {}; }}",
        "{} || true",
        "{} || exit 1",
    ),
    *("if {}; then {}; fi", "for i in 1 2; do {}; done", "x=$( {} )", "( set -e; {}; {} )", "{{ ! {}; }}"),
    *("( set -o pipefail; {} | {} )", "{} &&\n{}", "{}; exit $?", "case a in a) {};; esac"),
]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_a_status_called_own_is_so_in_real_bash(tmp_path):
    chance, trials = random.Random(1), []
    for _ in range(300):
        numbers = itertools.count()
        script = generated_script(chance, numbers)
        runs = [run for run in read(script).runs if run.program == "t"]
        assert {int(run.arguments[0]) for run in runs} == set(range(next(numbers))), script
        trials += [(script, run.arguments[0]) for run in runs if run.status is Status.OWN]
    lines = [f"( FAIL={number}\n{script}\n) </dev/null; echo $?" for script, number in trials]
    program = "t() { [ $1 != $FAIL ]; }\n" + "\n".join(lines)
    done = subprocess.run(
        [shutil.which("bash")],
        input=program,
        env=ENV,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert len(trials) > 200
    assert [trial for trial, code in zip(trials, done.stdout.split(), strict=True) if code == "0"] == []
