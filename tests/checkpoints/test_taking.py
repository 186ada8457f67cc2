import json
import os
import threading
import time

import pytest

from tezgah_core.evidence.checkpoints import api, listing, named, stamps
from tezgah_core.evidence.checkpoints.losses import Reach, Why
from tezgah_core.evidence.checkpoints.store import Store


@pytest.fixture
def trusting(monkeypatch):
    """Stamps count at once, as they do for files that are more than a moment old."""
    monkeypatch.setattr(stamps, "_TICK_NS", -(10**9))


@pytest.fixture
def small_folders(monkeypatch):
    for module in (listing, named):
        monkeypatch.setattr(module, "FOLDER_LIMIT", 5)


def changed(tree, before, after):
    return [os.fsdecode(change.path) for change in api.changes(tree.visit().scope, before.id, after.id)]


def test_an_unchanged_tree_is_the_same_checkpoint_even_after_a_commit(tree):
    tree.sh("echo x > new.py")
    first = tree.take()
    tree.sh("touch src/cart.py; git add -A; git commit -qm New")
    assert tree.take() == tree.take("absent.py") == api.latest(tree.visit().scope) == first


@pytest.mark.parametrize(
    ("command", "stales"),
    [
        ("echo x >> src/cart.py", True),
        ("chmod +x src/cart.py", True),
        ("mv src/cart.py src/basket.py", True),
        ("echo x > requirements.txt", True),
        ("mkdir src/out; echo x > src/out/a.py", True),
        ("echo x >> README.md", False),
        ("touch .DS_Store .coverage run.log; mkdir .ruff_cache; touch .ruff_cache/x", False),
        ("mkdir empty; chmod 600 src/cart.py", False),
        ("echo K=1 > .env", False),
    ],
)
def test_the_digest_follows_code_alone(tree, command, stales):
    before = tree.take(".env")
    tree.sh(command)
    after = tree.take(".env")
    assert after.id != before.id
    assert (after.digest != before.digest) == stales


def test_the_digest_comes_back_with_the_code(tree):
    before = tree.take()
    tree.sh("echo x > new.py; rm src/cart.py")
    tree.take()
    tree.sh("rm new.py; git checkout -q .")
    assert tree.take().digest == before.digest


def test_an_edit_that_keeps_size_and_time_is_seen(tree):
    file = tree.root / "src/cart.py"
    was, seen = file.stat(), set()
    for number in range(10):
        file.write_text(f"def total():\n    return {number}\n")
        os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
        seen.add(tree.take().digest)
    assert len(seen) == 10


def test_a_settled_tree_starts_no_process(tree, trusting, monkeypatch):
    before = tree.take()
    monkeypatch.setattr(listing, "git", lambda *arguments, **options: pytest.fail("git ran"))
    tree.machine.write("src/cart.py", "edited in place\n")
    assert changed(tree, before, tree.take()) == ["src/cart.py"]


@pytest.mark.parametrize(
    ("setup", "command", "name"),
    [
        ("mkdir -p a/b/c", "touch a/b/c/new.py", "a/b/c/new.py"),
        ("mkdir a; touch a/.env", "touch a/new.py", "a/new.py"),
        ("touch .env", "git add -f .env", ".env"),
        ("echo x.py > .git/info/exclude; touch x.py", ": > .git/info/exclude", "x.py"),
        ("echo x.py > ~/skip; git config core.excludesFile ~/skip; touch x.py", ": > ~/skip", "x.py"),
        ("mkdir a; echo '*' > a/.gitignore; touch a/x.py", "echo .gitignore > a/.gitignore", "a/x.py"),
        ("git init -q a/inner", "touch a/inner/x.py", "a/inner/x.py"),
    ],
)
def test_a_settled_tree_still_shows_every_new_file(tree, trusting, setup, command, name):
    tree.sh(f"{setup}; sleep .02")
    before = tree.take()
    assert tree.take() == before
    tree.sh(command)
    assert changed(tree, before, tree.take()) == [name]


def test_digest_of_some_paths(tree):
    scope, first = tree.visit().scope, tree.take()
    tree.sh("echo x >> tests/test_cart.py")
    second = tree.take()
    assert api.digest_of(scope, first.id, ["src/**"]) == api.digest_of(scope, second.id, ["src/**"])
    assert api.digest_of(scope, first.id, ["tests/"]) != api.digest_of(scope, second.id, ["tests/"])
    assert api.digest_of(scope, 99, ["src/**"]) is None


def test_a_crowded_folder_is_left_out_and_never_taken_for_new(tree, small_folders):
    tree.sh("mkdir -p web/cache; touch web/app.js web/cache/{1..9}")
    assert json.loads(tree.tezgah("checkpoints", "--json")) == []
    tree.call("rm web/app.js web/cache/{1..6}")
    tree.tezgah("rollback", "--yes")
    assert (tree.root / "web/app.js").exists()
    assert (tree.root / "web/cache/9").exists()
    tree.sh("touch web/cache/{10..19}")
    assert json.loads(tree.tezgah("checkpoints", "--json"))[-1]["not_saved"] == ["web/cache"]


@pytest.mark.parametrize("dry", [False, True])
@pytest.mark.parametrize(
    ("setup", "path", "reach", "lost"),
    [
        ("echo K=1 > src/.env", "src", Reach.ALL, {}),
        (
            "mkdir node_modules; touch node_modules/{1..9}; truncate -s 11M node_modules/x",
            "node_modules",
            None,
            {},
        ),
        ("truncate -s 11M big.bin", "*.bin", Reach.ALL, {"big.bin": Why.TOO_LARGE}),
        ("truncate -s 11M big.bin", ".", Reach.UNTRACKED, {"big.bin": Why.TOO_LARGE}),
        ("truncate -s 11M big.bin", ".", Reach.TRACKED, {}),
        ("truncate -s 11M big.bin; git add big.bin", "big.bin", Reach.ALL, {}),
        (
            "touch big.bin; git add big.bin; truncate -s 11M big.bin",
            ".",
            Reach.TRACKED,
            {"big.bin": Why.TOO_LARGE},
        ),
        ("truncate -s 11M .env", ".", Reach.UNTRACKED, {}),
        ("truncate -s 11M .env", ".", Reach.IGNORED, {".env": Why.TOO_LARGE}),
        ("echo data >> .gitignore; mkdir data; touch data/{1..9}", "data", Reach.ALL, {"data": Why.TOO_MANY}),
        ("mkdir data; touch data/{1..9}", ".", Reach.UNTRACKED, {"data": Why.TOO_MANY}),
        ("git init -q src/inner", "src", Reach.ALL, {"src/inner/.git": Why.REPOSITORY}),
        ("true", "../elsewhere", Reach.ALL, {}),
    ],
)
def test_what_a_discard_would_lose(tree, small_folders, dry, setup, path, reach, lost):
    tree.sh(setup)
    found = api.unrecoverable(tree.visit(dry), [tree.root / path], reach)
    assert {str(loss.path.relative_to(tree.root)): loss.why for loss in found} == lost
    assert not (dry and Store.existing(tree.visit().scope))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_call_that_cannot_wait_proceeds_and_the_checkpoint_follows(tree):
    assert api.take(tree.visit(), wait=0) is None
    until(lambda: api.latest(tree.visit().scope))
    assert api.latest(tree.visit().scope) == tree.take()


def test_a_worker_refreshes_in_the_background_and_not_on_every_redraw(tree):
    scope, before = tree.visit().scope, tree.take()
    tree.sh("echo x > new.py")
    redraw = threading.Thread(target=api.refresh, args=(scope,))
    redraw.start()
    redraw.join()
    until(lambda: api.latest(scope) != before)
    seen = api.latest(scope)
    tree.sh("echo y > new.py")
    Store.open(scope).path.with_suffix(".sqlite-refresh").touch()
    api.refresh(scope)
    assert api.latest(scope) == seen


def test_sessions_that_take_checkpoints_at_once_agree(tree):
    taken = []

    def work(name):
        for number in range(5):
            tree.machine.write(f"{name}.py", f"{number}\n")
            taken.append(tree.take())

    threads = [threading.Thread(target=work, args=(f"file{n}",)) for n in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(taken) == 40
    assert all(taken)
    copy = tree.machine.home / "Projects/copy"
    tree.sh(f"cp -a . {copy}")
    assert tree.take().digest == tree.at(copy).take().digest
