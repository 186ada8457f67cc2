import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tezgah_core.advisors.codegen.sources import Source
from tezgah_core.advisors.codegen.wording import request_text, returned_files

NEW = "def total():\n    return 2\n"


def reply_with(server, files, finish="stop"):
    text = "Here you go.\n\n" + "\n".join(
        f"FILE: {name}\n```text\n{body}```\n" for name, body in files.items()
    )
    server.behave = lambda request: request.say(text, finish)


def codegen(machine, *arguments, **options):
    return machine.tezgah(
        "codegen", "Change it", "--out-dir", machine.home / "out", "--files", *arguments, **options
    )


def test_git_applies_the_diff_and_files_keep_their_form(machine, openrouter):
    machine.write("a b/çok.txt", b"\xef\xbb\xbfone\r\ntwo")
    machine.git("add", "-A")
    machine.git("commit", "-qm", "More")
    readme = "# shop\n\n```sh\nmake\n```\n"
    drafts = {
        "src/cart.py": NEW,
        "a b/çok.txt": "one\nthree\n",
        "README.md": readme,
        "src__new/x.py": "x = 1\n",
    }
    reply_with(openrouter, drafts)
    done = codegen(machine, *(f"../{name}" for name in drafts), "--json", cwd=machine.repo / "src")
    assert machine.git("status", "--porcelain") == ""
    assert json.loads(done.stdout)["syntax"]["README.md"] == "unchecked"
    assert openrouter.requests[0].body["temperature"] == 0
    machine.git("apply", machine.home / "out/codegen.patch")
    expected = {
        **{name: text.encode() for name, text in drafts.items()},
        "a b/çok.txt": b"\xef\xbb\xbfone\r\nthree",
    }
    assert {name: (machine.repo / name).read_bytes() for name in drafts} == expected


def test_what_it_prints_can_be_piped_to_git(machine, openrouter):
    reply_with(openrouter, {"./src/cart.py": NEW})
    assert machine.run("git", "apply", stdin=codegen(machine, "src/cart.py").stdout).returncode == 0
    assert (machine.repo / "src/cart.py").read_text() == NEW


def test_no_path_in_a_reply_leaves_the_folder(machine, openrouter):
    reply_with(openrouter, {"../escaped": "x\n", f"{machine.home}/absolute": "x\n", "src/cart.py": NEW})
    done = codegen(machine, "src/cart.py")
    assert done.stderr.count("Discarded") == 2
    assert {path.name for path in (machine.home / "out").rglob("*")} == {"src", "cart.py", "codegen.patch"}
    assert not (machine.home / "escaped").exists()
    assert not (machine.home / "absolute").exists()


@pytest.mark.parametrize(
    ("cause", "behave"),
    [
        ("declined", lambda r: r.say("BLOCKED: I need tax.py")),
        ("length limit", lambda r: r.say(f"FILE: src/cart.py\n```\n{NEW}```", "length")),
        ("never closed", lambda r: r.say(f"FILE: src/cart.py\n```\n{NEW}")),
        ("none of the requested", lambda r: r.say("FILE: other.py\n```\nx\n```")),
        ("does not parse", lambda r: r.say("FILE: src/cart.py\n```\ndef (:\n```")),
        ("changed nothing", lambda r: r.say("FILE: src/cart.py\n```\ndef total():\n    return 1\n```")),
        ("http-500", lambda r: r.send({}, 500)),
    ],
)
def test_no_usable_draft_exits_2_and_writes_nothing(machine, openrouter, cause, behave):
    openrouter.behave = behave
    done = codegen(machine, "src/cart.py")
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert not (machine.home / "out").exists()


@pytest.mark.parametrize(
    ("name", "before", "after", "code"),
    [
        ("a.json", "{}\n", "{,}\n", 2),
        ("tsconfig.json", "// note\n{}\n", "// other\n{}\n", 0),
        ("run", "#!/bin/bash\n", "#!/bin/bash\nif true; then\n", 2),
        ("a.py", "token = next(tokens)\n", "token = tokens.pop()\n", 0),
    ],
)
def test_other_languages_are_parsed_where_a_parser_is_at_hand(machine, openrouter, name, before, after, code):
    machine.write(name, before)
    reply_with(openrouter, {name: after})
    assert codegen(machine, name).returncode == code


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", "x = 'ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'"),
        ("a.yml", "db_password: hunter2hunter2"),
        ("a.txt", "plain-key-of-no-known-shape"),
        (".env", "A=b"),
        ("a.bin", b"\xff\0"),
        ("../outside.py", "x = 1"),
        ("large.txt", "x" * 1_000_001),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_may_not_leave_is_refused_before_anything_is_sent(machine, openrouter, name, content):
    machine.write(name, content)
    assert codegen(machine, "src/cart.py", name).returncode == 1
    assert openrouter.requests == []


def test_drafts_never_land_in_the_repository(machine, openrouter):
    assert machine.tezgah("codegen", "Do", "--files", "src/cart.py", "--out-dir", ".").returncode == 1
    (machine.home / "out").mkdir()
    (machine.home / "out/src").symlink_to(machine.repo / "src")
    assert codegen(machine, "src/cart.py").returncode == 1
    assert openrouter.requests == []


@given(
    st.lists(
        st.lists(st.sampled_from(["```", "````py", "~~~", "FILE: x", "BLOCKED: no", "", "a"])), max_size=3
    )
)
def test_a_reply_in_the_requests_own_form_reads_back_whole(bodies):
    files = {f"d/f{number}": "".join(f"{line}\n" for line in lines) for number, lines in enumerate(bodies)}
    assert (
        returned_files(request_text("t", [Source(name, text.encode()) for name, text in files.items()]))
        == files
    )


@pytest.mark.parametrize(
    ("name", "line", "code"),
    [
        ("s.py", 'URL = "postgres://u:supersecretpw@h/db"', 1),
        ("s.py", 'password = "correcthorsebattery"', 1),
        ("s.py", "PIN_SECRET='12345678901'", 1),
        ("s.py", 'api_key = "Ab3(x9Lq!77z"', 1),
        ("s.yml", "password: correcthorse", 1),
        ("s.py", 'token = next(tokens)\nkey_name = "STRIPE_API_KEY"\nurl = f"db://u:{password}@h"', 0),
    ],
)
def test_a_literal_password_of_any_shape_stays_on_the_machine(machine, openrouter, name, line, code):
    machine.write(name, line)
    reply_with(openrouter, {name: "x = 1\n"})
    assert (codegen(machine, name).returncode, len(openrouter.requests)) == (code, 1 - code)


def test_advice_after_a_file_is_not_part_of_it_and_its_mode_is_kept(machine, openrouter):
    script = machine.write("run.txt", "old\n")
    script.chmod(0o755)
    openrouter.behave = lambda request: request.say("FILE: run.txt\n```\nnew\n```\nRun:\n```sh\nmake\n```\n")
    applied = machine.run("git", "apply", stdin=codegen(machine, "run.txt").stdout)
    assert (applied.stderr, script.read_text()) == ("", "new\n")
