import json
import os

import pytest

from tests.support.agent import Agent
from tezgah_core.evidence.checkpoints import api
from tezgah_core.evidence.checkpoints.losses import Reach
from tezgah_core.sdk.actions import WriteFile

ODD = [
    "sp ace.py",
    "new\nline",
    "-rf",
    ":(glob)x",
    "st*r[1]",
    "çay/ığ.txt",
    'q"uo\\te',
    os.fsdecode(b"latin\xe9.txt"),
]


@pytest.fixture
def busy(tree):
    """Committed, modified, staged and untracked work of every kind, with a submodule and a nested
    repository.
    """
    machine = tree.machine
    library = machine.make_repository(machine.home / "library", {"lib.py": "a = 1\n"})
    machine.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "src/library")
    for name in ODD:
        machine.write(f"src/{name}", "a odd\n")
    tree.sh("ln -s cart.py src/link; git add -A; git commit -qm More")
    machine.make_repository(machine.repo / "nested", {"inner.py": "a = 2\n"})
    for name in ODD:
        machine.write(f"loose/{name}", b"a\r\nb\r\n")
    machine.write("src/cart.py", b"\xef\xbb\xbfa = 'unsaved'\r\nno newline")
    machine.write("src/image.bin", bytes(range(256)) * 99)
    machine.write("src/library/lib.py", "a = 'dirty'\n")
    tree.sh(
        "echo a > src/staged.py; git add src/staged.py; echo a > run.sh; chmod 750 run.sh; mkdir -p empty/er;"
        "chmod 700 empty; ln -s /nowhere dangling; ln -s src shortcut; : > loose/nothing; echo K=1 > src/.env"
    )
    return tree


@pytest.mark.parametrize(
    "command",
    [
        "git reset -q --hard",
        "git reset -q --hard --recurse-submodules",
        "git clean -qfd",
        "git stash -qu",
        "rm -rf src loose empty",
        "sed -i s/a/b/ src/cart.py src/link run.sh src/library/lib.py nested/inner.py",
        """python3 -c "import os; open('src/cart.py','w').write('x'); os.mkdir('a'); open('a/c','w')" """,
        "mv src lib; ln -s lib src",
        "rm -r loose run.sh; echo > loose; mkdir run.sh; echo > run.sh/x",
        "chmod -R a-w loose; chmod +x src/cart.py; ln -sf other src/link",
        "git add src loose; git commit -qm All; git reset -q --hard HEAD~2",
    ],
)
def test_a_rollback_is_byte_exact_and_leaves_git_alone(busy, command):
    before = busy.picture()
    busy.call(command)
    after = busy.picture()
    assert after != before
    busy.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
    repository = busy.picture(".git")

    busy.tezgah("rollback", "--yes")
    assert busy.picture() == before
    busy.tezgah("rollback", "--yes")
    assert busy.picture() == after
    assert busy.picture(".git") == repository


def test_a_call_whose_end_was_never_reported_is_undone(tree):
    before = tree.picture()
    tree.begin("rm -rf src; echo K=1 > .env")
    tree.sh("rm -rf src; echo K=1 > .env")
    assert "never reported" in tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


def test_calls_that_changed_nothing_are_passed_over(tree):
    before = tree.picture()
    tree.call("echo x >> src/cart.py")
    tree.call("python3 -c pass")
    tree.begin("tezgah rollback --yes")
    tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


@pytest.mark.parametrize("flags", [["--dry-run"], ["--dry-run", "--yes"], []])
def test_without_consent_it_only_shows_its_plan(tree, flags):
    tree.call("rm README.md; touch new.py")
    after = tree.picture()
    output = tree.tezgah("rollback", *flags, code=0 if flags else 1)
    assert "restore README.md" in output
    assert "remove  new.py" in output
    assert tree.picture() == after


def test_turn_session_id_and_paths(tree):
    start = tree.picture()
    tree.call("echo 1 > one.py")
    first = tree.picture()
    tree.turn = 2
    tree.call("echo 2 > two.py; echo 2 >> one.py")
    second, checkpoint = tree.picture(), tree.take().id
    tree.call("echo 3 > three.py; echo 3 > four.py")
    tree.turn = 3
    tree.call("python3 -c pass")

    tree.tezgah("rollback", "four.py", "--yes")
    assert set(tree.picture()) - set(second) == {"three.py"}
    tree.tezgah("rollback", checkpoint, "--yes")
    assert tree.picture() == second
    tree.tezgah("rollback", "--turn", "--yes")
    assert tree.picture() == first
    undo = json.loads(tree.tezgah("rollback", "--session", "--yes", "--json"))["undo"]
    assert tree.picture() == start
    tree.tezgah("rollback", undo, "--yes")
    assert tree.picture() == first


@pytest.mark.parametrize("how", [[], ["--turn"], ["--session"], ["1"]])
def test_the_users_work_is_left_alone_unless_forced(tree, how):
    original = (tree.root / "src/cart.py").read_text()
    tree.call("echo agent > src/cart.py; echo agent > made.py")
    tree.sh("echo user >> src/cart.py; echo user > mine.py")
    assert "leave   src/cart.py" in tree.tezgah("rollback", *how, "--dry-run")
    forced = json.loads(tree.tezgah("rollback", *how, "--dry-run", "--force", "--json"))
    assert {"path": "src/cart.py", "action": "restore", "reason": ""} in forced["paths"]

    tree.tezgah("rollback", *how, "--yes")
    assert (tree.root / "src/cart.py").read_text() == "agent\nuser\n"
    assert (tree.root / "mine.py").exists()
    assert not (tree.root / "made.py").exists()
    tree.tezgah("rollback", "--session", "--force", "--yes")
    assert (tree.root / "src/cart.py").read_text() == original


def test_an_edit_between_two_calls_is_not_lost(tree):
    tree.call("echo one >> src/cart.py")
    tree.sh("echo user >> src/cart.py")
    tree.call("echo two >> src/cart.py")
    tree.tezgah("rollback", "--session", "--yes")
    assert "user" in (tree.root / "src/cart.py").read_text()


def test_another_sessions_call_inside_a_long_one_is_kept(tree):
    end = tree.begin("python3 slow.py")
    tree.at(session="s2").call("echo theirs > theirs.py")
    tree.sh("echo ours > ours.py")
    end()
    tree.tezgah("rollback", "--yes")
    assert (tree.root / "theirs.py").exists()
    assert not (tree.root / "ours.py").exists()


def test_what_the_user_saves_while_an_edit_waits_is_kept(tree):
    end = tree.begin(WriteFile(tree.root / "new/file.py", "x"))
    tree.sh("mkdir new; echo x > new/file.py; echo user > mine.py")
    end()
    tree.tezgah("rollback", "--yes")
    assert (tree.root / "mine.py").exists()
    assert not (tree.root / "new").exists()


@pytest.mark.parametrize(
    "command", ["rm .gitignore", "echo > .gitignore", "git add -f .env", ": > .git/info/exclude"]
)
def test_a_file_that_only_came_into_sight_is_not_removed(tree, command):
    tree.sh(
        "echo K=1 > .env; mkdir dist; echo x > dist/a.js; echo notes > "
        ".git/info/exclude; echo n > notes; sleep .03"
    )
    before = tree.picture()
    tree.call(f"{command}; touch new.py")
    assert "K=1" not in tree.tezgah("diff")
    tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


def test_a_file_that_became_ignored_is_not_taken_for_deleted(tree):
    tree.sh("echo x > loose.py")
    before = tree.picture()
    tree.call("echo loose.py >> .gitignore")
    assert "loose.py" not in tree.tezgah("rollback", "--yes").partition("\n")[2]
    assert tree.picture() == before


@pytest.mark.parametrize(
    "command", ["echo K=2 > .env", "rm .env", "rm .en*", "mkdir -p dist/a; touch dist/a/b"]
)
def test_named_ignored_files_are_restored(tree, command):
    tree.sh("echo K=1 > .env")
    tree.call(command)
    tree.tezgah("rollback", "--yes")
    assert (tree.root / ".env").read_text() == "K=1\n"
    assert not (tree.root / "dist/a/b").exists()


def test_ignored_files_that_the_gate_saved_come_back(tree):
    tree.sh("echo K=1 > .env; mkdir node_modules; touch node_modules/x")
    assert api.unrecoverable(tree.visit(), [tree.root], Reach.UNTRACKED | Reach.IGNORED) == []
    tree.call("git clean -qfdx")
    assert "leave   node_modules/" in tree.tezgah("rollback", "--yes")
    assert (tree.root / ".env").read_text() == "K=1\n"


def test_it_never_writes_through_a_linked_folder(tree):
    elsewhere = tree.machine.home / "elsewhere"
    elsewhere.mkdir()
    tree.call("rm src/cart.py")
    tree.sh(f"rmdir src; ln -s {elsewhere} src")
    assert "src is no longer a folder" in tree.tezgah("rollback", "--yes", "--force", code=1)
    assert list(elsewhere.iterdir()) == []


def test_it_names_the_old_commit_and_moves_no_ref(tree):
    tree.sh("echo 2 > two.py; git add .; git commit -qm Two")
    old = tree.machine.git("rev-parse", "HEAD")
    tree.call("git reset -q --hard HEAD~1")
    new = tree.machine.git("rev-parse", "HEAD")
    assert old in tree.tezgah("rollback", "--yes")
    assert (tree.root / "two.py").exists()
    assert tree.machine.git("rev-parse", "HEAD") == new


def test_each_worktree_has_its_own_history(tree):
    tree.sh("git worktree add -q inner")
    linked = tree.at(tree.root / "inner", "s2")
    before = linked.picture()
    end = tree.begin("python3 slow.py")
    linked.call("rm -r src")
    tree.sh("touch main.py")
    end()
    tree.tezgah("rollback", "--yes")
    assert not (linked.root / "src").exists()
    linked.tezgah("rollback", "--yes")
    assert linked.picture() == before


def test_a_large_file_is_named_and_its_only_copy_kept(tree):
    tree.sh("truncate -s 11M big.bin")
    tree.call("mv big.bin moved.bin; rm README.md")
    output = tree.tezgah("rollback", "--yes", code=1)
    assert "cannot restore big.bin: it was over 10 MB" in output
    assert (tree.root / "moved.bin").exists()
    assert (tree.root / "README.md").exists()


def test_outside_git_named_files_are_restored_and_git_init_creates_nothing(tree):
    plain = tree.at(tree.machine.write(tree.machine.home / "Projects/plain/a.txt", "a\n").parent)
    plain.sh("mkdir data; echo b > data/b.txt; echo c > c.txt")
    before = plain.picture()
    plain.call("echo x > a.txt; rm -r data; echo new > new.txt")
    plain.call("git init -q")
    plain.tezgah("rollback", "--session", "--yes")
    assert plain.picture() == before


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["99"], 1, "no checkpoint 99"),
        (["9" * 30], 1, "no checkpoint"),
        (["1", "--turn"], 2, "only one of"),
        (["../other"], 1, "not a path of the worktree"),
        (["README.md"], 0, "Nothing to undo"),
    ],
)
def test_bad_arguments(tree, arguments, code, words):
    tree.call("touch new.py")
    assert words in tree.tezgah("rollback", "--yes", *arguments, code=code)
    assert (tree.root / "new.py").exists()


def test_without_checkpoints_it_says_so_and_creates_nothing(tree):
    assert "has no checkpoints" in tree.tezgah("rollback", "--yes", code=1)
    assert tree.tezgah("checkpoints", "--json").strip() == "[]"
    assert not tree.machine.places.state.exists()


def test_what_the_user_wrote_after_declining_a_call_is_left(tree, machine):
    agent = Agent(machine)
    agent.prompt()
    agent.edit("a.py")
    agent.gate("npm install")
    mine = machine.write("mine.py", "mine")
    agent.prompt()
    assert "may be your own change" in tree.tezgah("rollback", "--yes")
    tree.tezgah("rollback", "--session", "--yes")
    assert (mine.exists(), (tree.root / "a.py").exists()) == (True, False)
    tree.tezgah("rollback", "--session", "--yes", "--force")
    assert not mine.exists()


def test_the_only_copy_of_what_was_moved_in_is_left(tree, machine):
    machine.write(machine.home / "data/one.csv", "1")
    tree.call("mv ~/data . && touch new.py")
    assert "only copy" in tree.tezgah("rollback", "--yes")
    assert ((tree.root / "data/one.csv").exists(), (tree.root / "new.py").exists()) == (True, False)


def test_a_mistyped_path_is_an_error_and_a_copy_of_env_is_not_shown(tree, machine):
    machine.write(".env", "SALT=abcd1234")
    tree.call("cp .env .env.bak")
    assert "nope is not in" in tree.tezgah("rollback", "nope", "--yes", code=1)
    assert "abcd1234" not in tree.tezgah("diff")
