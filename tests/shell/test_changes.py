"""The files that a call writes or removes, on every route."""

from pathlib import Path

import pytest

from tests.support.reading import read
from tezgah_core.sdk import actions as act
from tezgah_core.sdk.effects import UNKNOWN, Remove, Write

FILE = Path("/project/f")
DIFF = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new\n"
ENVELOPE = "*** Begin Patch\n*** Update File: f\n@@\n-old\n+new\n*** End Patch\n"


@pytest.mark.parametrize(
    "action",
    [
        "echo new > f",
        "echo -e 'new\\n' &>> f",
        "printf '%s\\n' new >| f",
        "{ echo new; } > f",
        "X=new; cat > f <<E\n$X\nE",
        "cat <<-'E' | sudo tee f >/dev/null\n\tnew\n\tE",
        "echo \"$(cat <<'E'\nnew\nE\n)\" > f",
        "dd of=f <<< new",
        "echo new > /tmp/t && mv /tmp/t f",
        "sed -i.bak 's|old|new|g' f",
        "sed -i '' -e '2a\\\nnew' f",
        "perl -pi -e 's/old/new/' f",
        f"git apply <<'E'\n{DIFF}E",
        f"cat > /tmp/p <<'E'\n{DIFF}E\npatch -p1 < /tmp/p",
        f"apply_patch <<'E'\n{ENVELOPE}E",
        "python3 -c \"open('f', 'w').write('new')\"",
        "python - <<'E'\np = Path('.') / 'f'\np.write_text(p.read_text().replace('old', 'new'))\nE",
        "python - <<'E'\ntext = '''new'''\nwith open('f', mode='a') as out:\n    out.write(text)\nE",
        "node -e \"require('fs').writeFileSync('f', 'new')\"",
        "ruby -e \"File.write 'f', 'new'\"",
        'perl -e \'open(my $o, ">", "f"); print $o "new";\'',
        act.WriteFile(Path("f"), "new"),
        act.EditFile(FILE, "old", "new"),
        act.ApplyPatch(DIFF.replace("\n", "\r\n")),
        act.ApplyPatch(ENVELOPE),
        act.RunCode("python", "Path('f').write_text('new')"),
        act.CallMcp("files", "write_file", {"path": "f", "content": "new"}),
        act.CallMcp("files", "editFile", {"path": "f", "edits": [{"oldText": "old", "newText": "new"}]}),
        act.CallMcp("term", "execute_command", {"command": "echo new > f"}),
    ],
)
def test_written_text_is_seen(action):
    reading = read(action)
    assert [write.text.strip(f"\n{UNKNOWN}") for write in reading.writes if write.path == FILE] == ["new"]
    assert not reading.read_only


@pytest.mark.parametrize(
    ("action", "removal"),
    [
        ("rm -- f", Remove(FILE)),
        ("rm f -rf", Remove(FILE, recursive=True)),
        ("rm '*'*", Remove(Path("/project/**"), pattern="/project/[*]*")),
        ('for x in f/*; do rm "$x"; done', Remove(FILE / "*", pattern="/project/f/*")),
        ('find f -name a | while read -r x; do rm "$x"; done', Remove(FILE / UNKNOWN, names=("a",))),
        ("git mv f g", Remove(FILE, recursive=True, moved_to=Path("/project/g"))),
        ("find f -name '*.o' -delete", Remove(FILE / UNKNOWN, recursive=True, names=("*.o",))),
        ("find f ! -name a -exec rm {} +", Remove(FILE / UNKNOWN)),
        ("find f -name a -o -name b | xargs rm", Remove(FILE / UNKNOWN, names=("a", "b"))),
        (
            "python -c \"shutil.rmtree(os.path.expanduser('~/x'))\"",
            Remove(Path("/home/me/x"), recursive=True),
        ),
        ("python -c \"(Path.home() / 'x').unlink()\"", Remove(Path("/home/me/x"))),
        ("node -e \"fs.rmSync('f', {recursive: true})\"", Remove(FILE, recursive=True)),
        (act.ApplyPatch("--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"), Remove(FILE)),
        (act.CallMcp("files", "delete_file", {"file_path": "f"}), Remove(FILE)),
    ],
)
def test_a_removal_is_seen(action, removal):
    assert read(action).removals == [removal]


@pytest.mark.parametrize(
    "action",
    [
        "ls > /dev/null 2>&1",
        "[[ a > b ]]",
        "docker exec db rm -rf /data",
        f"git apply --check <<'E'\n{DIFF}E",
        "python -c \"print('os.remove(1)'); open('a').read(); items.remove('f')  # os.remove('f')\"",
        act.CallMcp("github", "create_or_update_file", {"repo": "r", "path": "f", "content": "x"}),
    ],
)
def test_nothing_here_is_changed(action):
    reading = read(action)
    assert reading.writes + reading.removals == []


def test_a_copy_into_a_folder_names_the_new_file(tmp_path):
    (tmp_path / "d").mkdir()
    assert read("cp a d", tmp_path).writes == [Write(tmp_path / "d/a", whole=True, source=tmp_path / "a")]


def test_a_patch_is_read_from_disk(tmp_path):
    (tmp_path / "p").write_text(DIFF)
    assert read("git apply -R p", tmp_path).writes == [Write(tmp_path / "f", "old\n", "new\n")]


@pytest.mark.parametrize(
    "command",
    [
        "cd src && ls -la | grep -c x 2>/dev/null",
        "nl -ba f | sed -n '10,20p;/a/,/b/{s/x/y/p}'",
        "awk 'NR>3 {print $1}' f | sort -u | uniq -c",
        "git -C a --no-pager log -5; git branch -a; git config user.name",
        "find . -name '*.py' -exec grep -l x {} +",
        "LC_ALL=C timeout 5 bash -c 'cat $(which x)'",
    ],
)
def test_read_only(command):
    assert read(command).read_only


@pytest.mark.parametrize(
    "command",
    [
        *(
            "./cat f",
            "cat f > g",
            "cat $(touch f)",
            "$X f",
            "PATH=. cat f",
            "PATH=.; cat f",
            "cat 'f",
            "cat <> f",
        ),
        *("sed -n 'w g' f", "sed 's/a/b/e' f", "sed --in-pl p f", "sed $X f", "sed -f s f", "sed p *"),
        *("awk '{print > \"g\"}' f", "awk 'BEGIN{system(1)}'", "sort -ro g f", "uniq f g", "rg --pre x y"),
        *("find . -fprint g", "find . -exec x {} +", "ls | xargs sed p", "time -o g ls", "uv run cat f"),
        *("git diff --output=g", "git -c core.pager=x log", "git branch new", "git config a b", "git stash"),
        *("GIT_EXTERNAL_DIFF=x git diff", "git reflog expire", "ls() { x; }; ls", 'eval "ls $X"', "ls | sh"),
        *("echo ${x%$(touch f)}", "echo $((1 + $(touch f)))", "case $(touch f) in a) ;; esac", "python -c 1"),
    ],
)
def test_not_read_only(command):
    assert not read(command).read_only
