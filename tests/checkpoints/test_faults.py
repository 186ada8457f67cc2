import json
import os
import sqlite3
import time
from contextlib import closing

import pytest

from tezgah_core.evidence.checkpoints import api
from tezgah_core.evidence.checkpoints.losses import Why
from tezgah_core.evidence.checkpoints.store import Store
from tezgah_core.settings.config import update_config


def store_of(tree):
    return Store.open(tree.visit().scope)


def test_a_hostile_clones_config_runs_no_code(tree):
    mark = tree.machine.home / "ran"
    script = tree.machine.write("git", f"#!/bin/sh\necho $0 >> {mark}\ncat\n")
    script.chmod(0o755)
    tree.machine.write(".gitattributes", "* filter=evil diff=evil\n")
    tree.sh("truncate -s 11M big.bin; git add -A; git commit -qm Evil; git init -q inner; touch inner/a.py")
    keys = (
        "core.fsmonitor core.pager core.sshCommand filter.evil.clean filter.evil.smudge "
        "diff.evil.textconv diff.external"
    )
    for folder in (tree.root, tree.root / "inner"):
        for key in keys.split():
            tree.machine.git("config", key, script, cwd=folder)
        tree.machine.git("config", "core.worktree", tree.machine.home, cwd=folder)
        for hook in ("post-index-change", "reference-transaction"):
            (folder / ".git/hooks" / hook).symlink_to(script)
    tree.machine.env["PATH"] = f".:{tree.machine.env['PATH']}"
    before = tree.picture()

    tree.call("echo x > src/cart.py; touch new.py inner/b.py big.bin")
    api.unrecoverable(tree.visit(), [tree.root])
    tree.tezgah("checkpoints")
    tree.tezgah("diff")
    tree.tezgah("rollback", "--yes", code=1)
    assert tree.picture() == before
    assert not mark.exists()


def test_a_full_disk_loses_no_earlier_checkpoint_and_holds_discards(tree):
    before = tree.picture()
    tree.call("rm -r src")
    store, last = store_of(tree), tree.take()
    # SQLite then fails a write just as it does on a full disk.
    store.execute("PRAGMA max_page_count = 1")
    large = tree.machine.write("large.bin", os.urandom(2**20))
    visit = tree.visit()
    assert api.take(visit) is None
    assert "disk is full" in visit.notices[0]
    assert [loss.why for loss in api.unrecoverable(visit, [large])] == [Why.NO_CHECKPOINT]
    assert api.latest(visit.scope) == last

    store.execute("PRAGMA max_page_count = 1000000")
    large.unlink()
    tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


@pytest.mark.parametrize(
    "damage",
    ["UPDATE blobs SET data = x'0102'", "UPDATE blobs SET data = x'789c030000000001'", "DELETE FROM blobs"],
)
def test_a_damaged_blob_refuses_that_file_by_name(tree, damage):
    store = store_of(tree)
    tree.call("echo new > src/cart.py; rm README.md")
    store.execute(f"{damage} WHERE hash = ?", (store.version(b"src/cart.py", 1).hash,))
    assert "damaged" in tree.tezgah("diff")
    assert "cannot restore src/cart.py: its saved copy is damaged" in tree.tezgah("rollback", "--yes", code=1)
    assert (tree.root / "src/cart.py").read_text() == "new\n"
    assert (tree.root / "README.md").exists()


def replace_store(tree, content):
    path = store_of(tree).path
    for file in path.parent.iterdir():
        file.rename(file.with_name(f"old-{file.name}.bak"))
    path.write_bytes(content)
    return path


def test_a_corrupt_store_is_set_aside_and_its_ids_are_not_used_again(tree):
    tree.call("touch a.py")
    last = tree.take()
    path = replace_store(tree, b"not a database" * 500)
    visit = tree.visit()
    assert api.latest(visit.scope) is None
    assert api.take(visit).id > last.id
    (kept,) = path.parent.glob("*.corrupt-*")
    assert kept.read_bytes() == b"not a database" * 500
    assert kept.name in visit.notices[0]
    assert "Nothing to undo" in tree.tezgah("rollback", "--yes")


def test_a_newer_store_is_left_untouched(tree):
    path = replace_store(tree, b"")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    content, visit = path.read_bytes(), tree.visit()
    assert api.take(visit) is None
    assert "newer tezgah" in visit.notices[0]
    assert "newer tezgah" in tree.tezgah("rollback", "--yes", code=1)
    assert path.read_bytes() == content


def test_without_git_named_files_are_saved_and_its_return_creates_nothing(tree):
    before, path = tree.picture(), tree.machine.env["PATH"]
    tree.machine.env["PATH"] = "/nowhere"
    visit = tree.visit()
    assert api.take(visit)
    assert "git could not run" in visit.notices[0]
    end = tree.begin("echo x > src/cart.py")
    tree.machine.env["PATH"] = path
    tree.sh("echo x > src/cart.py")
    end()
    tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


def test_the_store_is_for_its_owner_alone(tree):
    tree.take()
    path = store_of(tree).path
    assert [file.name for file in (path.parent, *path.parent.iterdir()) if file.stat().st_mode & 0o077] == []


def test_a_pipe_in_a_files_place_is_not_read(tree):
    before = tree.take()
    tree.sh("rm src/cart.py; mkfifo src/cart.py pipe")
    assert tree.take("pipe").digest != before.digest


def test_old_checkpoints_go_by_themselves(tree):
    for number in range(6):
        tree.call(f"echo {number} > src/cart.py")
    store = store_of(tree)
    first = store.version(b"src/cart.py", 1)
    store.execute("UPDATE checkpoints SET time = time - 15 * 86400 WHERE id <= 4")
    store.set_note("tidied", b"0")
    tree.take()
    assert [row["id"] for row in json.loads(tree.tezgah("checkpoints", "--json"))] == [4, 5, 6, 7]
    assert not store.has_blob(first.hash)
    tree.tezgah("rollback", 4, "--yes")
    assert (tree.root / "src/cart.py").read_text() == "2\n"


def test_the_quota_holds_and_the_last_call_can_still_be_undone(tree):
    update_config(tree.machine.places, checkpoint_quota_mb=2)
    for _ in range(30):
        before = tree.picture()
        tree.call("head -c 200000 /dev/urandom > noise.bin")
        assert store_of(tree).bytes_used() <= 2 * 2**20
    tree.tezgah("rollback", "--yes")
    assert tree.picture() == before


def test_a_tree_over_the_quota_is_fingerprinted_and_its_discard_held(tree):
    update_config(tree.machine.places, checkpoint_quota_mb=0.5)
    tree.sh("for n in a b c; do head -c 500000 /dev/urandom > $n.bin; done")
    assert [loss.why for loss in api.unrecoverable(tree.visit(), [tree.root / "c.bin"])] == [Why.UNSAVED]


def test_the_store_of_a_worktree_out_of_use_is_removed(tree):
    other = tree.at(tree.machine.make_repository(tree.machine.home / "Projects/other"))
    other.take()
    path = store_of(other).path
    for file in path.parent.iterdir():
        os.utime(file, (time.time() - 15 * 86_400,) * 2)
    tree.take()
    assert list(path.parent.glob(f"{path.name}*")) == []
