"""Any sequence of writes can be rolled back to any point in it."""

import itertools
import os
import shutil
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

NAMES = st.sampled_from(["a", "b", "a.py", "ç ı", "-x", "*", "n\nl", os.fsdecode(b"\xff")])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
WRITES = st.one_of(
    st.tuples(st.just("write"), PATHS, st.sampled_from([b"", b"a\r\n", b"b\r\n"]) | st.binary(max_size=40)),
    st.tuples(st.sampled_from(["link", "move", "hard link"]), PATHS, PATHS),
    st.tuples(st.sampled_from(["remove", "folder"]), PATHS, st.none()),
    st.tuples(st.just("mode"), PATHS, st.sampled_from([0o700, 0o755, 0o775])),
)
_trees = itertools.count()


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def apply(root, verb, name, detail):
    path = root / name
    for folder in reversed(path.relative_to(root).parents):
        if (root / folder).is_symlink() or not (root / folder).is_dir():
            remove(root / folder)
            (root / folder).mkdir()
    if verb == "mode":
        path.chmod(detail)
    elif verb == "write" and path.is_file():
        path.write_bytes(detail)
    else:
        remove(path)
        {
            "write": lambda: path.write_bytes(detail),
            "link": lambda: path.symlink_to(detail),
            "hard link": lambda: path.hardlink_to(root / detail),
            "move": lambda: (root / detail).rename(path),
            "folder": path.mkdir,
            "remove": lambda: None,
        }[verb]()


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(calls=st.lists(st.lists(WRITES, min_size=1, max_size=6), min_size=2, max_size=5), data=st.data())
def test_rollback_restores_any_earlier_tree(tree, calls, data):
    files = {"a/a.py": "1\n", "a/b/a": "2\n", "b": "3\n"}
    here = tree.at(tree.machine.make_repository(tree.machine.home / f"Projects/{next(_trees)}", files))
    points = []
    for writes in calls:
        points.append((here.take().id, here.picture()))
        end = here.begin("python3 writes.py")
        for write in writes:
            with suppress(OSError):
                apply(here.root, *write)
        end()
    points.append((here.take().id, here.picture()))
    for checkpoint, picture in data.draw(st.permutations(points))[:3]:
        here.tezgah("rollback", checkpoint, "--yes")
        assert here.picture() == picture
